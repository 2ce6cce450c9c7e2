"""Set up cohortbench in `.venv` on first use, then open the dashboard or run the tests. Needs only Python.

python run.py               open the dashboard
python run.py test          run the tests; more arguments go to pytest
python run.py ARGUMENTS     the `cohortbench` command, such as `python run.py inspect cohort.csv`
"""

import sys

# Even Python 2 must be able to read this file, to give the message. The work is in launcher/.
if __name__ == "__main__":
    if sys.version_info < (3, 9):
        sys.exit(
            "cohortbench needs Python 3.9 or newer, and this is " + sys.version.split()[0] + ". "
            "Install one from https://www.python.org/downloads/ and run this with it."
        )
    from launcher import main

    sys.exit(main(sys.argv[1:]))
