"""All that runs in the project's Python, from 3.10 on: a worker, which runs pytest for the tool.

It imports only the standard library and pytest. In a worker, `kata` is the project's package and
this one is called `_dojo`, so all imports here are relative. Start reading at `main`.
"""
