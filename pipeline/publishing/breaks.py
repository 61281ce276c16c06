"""Finds where a line of text may be broken.

Japanese has no spaces. A line may end after any character, but for the rules called *kinsoku*.
"""

import re

_JAPANESE = "\u3000-\u9fff\uf900-\ufaff\uff00-\uffef"
_HIRAGANA, _KATAKANA = "\u3041-\u309f", "\u30a1-\u30ff"
_STOPS = "、。，．・：；？！）〕］｝〉》」』】\u3000"  # noqa: RUF001
_SMALL_KANA = "ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ"
_NEVER_FIRST = rf"{_STOPS}{_SMALL_KANA}ー〜～々ゝゞヽヾ…’”,.:;!?)\] \u00a0"  # noqa: RUF001
# A number stays with the word that it counts.
_NEVER_LAST = r"（〔［｛〈《「『【‘“(\[0-9\u00a0"  # noqa: RUF001

_AFTER_SPACE = "(?<= )(?! )"
_ALLOWED = f"(?<=[^{_NEVER_LAST}])(?=[^{_NEVER_FIRST}])"
_ANYWHERE = re.compile(f"{_AFTER_SPACE}|(?:(?<=[{_JAPANESE}])|(?=[{_JAPANESE}])){_ALLOWED}")
# A Japanese word mostly ends with its particle in hiragana, or where katakana ends or begins.
_BETWEEN_WORDS = re.compile(
    f"{_AFTER_SPACE}|(?:(?<=[{_STOPS}])|(?<=[{_HIRAGANA}{_KATAKANA}])(?![{_HIRAGANA}{_KATAKANA}])"
    f"|(?<![{_KATAKANA}])(?=[{_KATAKANA}])){_ALLOWED}"
)


def pieces_of(text: str, whole_words: bool = False) -> list[str]:
    """Cuts text at each place where a line may end. A space stays with the piece before it.

    Headings look better with `whole_words`, which also keeps Japanese words together.
    """
    return list(filter(None, (_BETWEEN_WORDS if whole_words else _ANYWHERE).split(text)))
