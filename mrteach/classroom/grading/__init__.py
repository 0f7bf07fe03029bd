"""Grading. A student's code runs in a sandbox; the checks run outside it, under nbval.

submissions   find each student's notebook in a folder or a zip
answers       take the answers and helper cells from it, and nothing else
validation    rebuild the notebook from the master, and have nbval run it
judge         inside nbval's kernel: the checks' only way to the student's code
sandbox       the process that runs that code, within its limits (guest is its program)
isolation     how that process is kept apart
batch         a whole class, on all cores, remembering what is done
reports       grades.csv, the feedback pages and the summary
"""
