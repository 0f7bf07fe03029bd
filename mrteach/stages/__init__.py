"""MapReduce itself, in plain Python. The local engine runs this very code.

Start with `whole_job`. Then follow the data: `splits`, `records`, `partition`, `sort`,
`combine`, `group` and `part_files`.
"""
