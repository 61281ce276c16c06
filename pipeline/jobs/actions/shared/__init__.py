"""The actions whose data stays in shared storage, while SQL keeps only the plan and the counts.

`action` has what they all share. `bulk` adds what solving, rating and importing share, with `plan`
for the order of their steps, `inputs` and `blocks` for reading, and `copying` for the producer.
"""
