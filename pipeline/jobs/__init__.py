"""A job is a piece of work that SQL keeps track of, so that it outlives any process.

What a job does is its *action*. `lifecycle` starts, pauses, resumes and cancels a job of any
action, and a `Producer` runs it, on this machine's threads or on workers.
"""
