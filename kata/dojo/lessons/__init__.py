"""Aims: claims about a learner's tree that hold, or do not, whatever its design.

`checking` is the way in. It hands an aim to `smells` or `idioms`, which read what `reach` finds,
or to `behaviour`, which runs it. `verification` holds a recording to its aims. All of it is pure:
`run` is the one effect, and it is handed in.
"""
