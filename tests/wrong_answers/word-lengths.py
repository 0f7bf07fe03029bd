WRONG = {
    "mapper": [("line.split()", 'line.rstrip("\\n").split(" ")')],
    "reducer": [("sum(int(count) for _, count in group)", "len(list(group))")],
    "command": [('-reducer "python3 lengths_reducer.py"', "-reducer cat")],
    "combiner": [
        "%%writefile run.sh\nmapred streaming -input $1 -output $2 "
        "-mapper lengths_mapper.py -reducer lengths_reducer.py"
    ],
}
