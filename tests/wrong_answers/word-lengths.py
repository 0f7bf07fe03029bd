WRONG = {
    "mapper": [("line.split()", 'line.rstrip("\\n").split(" ")')],
    "reducer": [("sum(int(count) for _, count in group)", "len(list(group))")],
    "command": [('-reducer "python3 lengths_reducer.py"', "-reducer cat")],
    "combiner": [('-combiner "python3 lengths_reducer.py"', "")],
}
