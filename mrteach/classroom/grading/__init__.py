"""Grading. A student's code runs in a sandbox; the checks run outside it, under nbval.

submissions   find each student's files (handed_in reads them, and exports knows each LMS)
answers       tell the answers and the checks in a notebook (order, and written for prose)
validation    put the master's checks between the student's cells, and have nbval run them
judge         inside nbval's kernel: the checks' only way to the student's code
sandbox       the process that runs that code, within its limits (guest is its program)
isolation     how that process is kept apart
batch         a whole class, on all cores
state         what the output folder remembers (format_1 opens an older one)
hand_marks    what the instructor has changed
reports       grades.csv, the feedback pages and the summary (roster is for the LMS)
"""
