from dashboard_ui.cli import main

main(prog_name="cohortbench")
