import sys

from pipeline.cli import specs


def phrases(language: specs.Language = None) -> None:
    """Print every phrase of books and feeds, as a gettext file to translate or to pick keys from.

    Example: sudoku-press phrases --language de > my-german.po
    """
    from pipeline.press.books import phrase_file

    sys.stdout.buffer.write(phrase_file(language or "en"))
