from stressrank.cli import main

main(prog_name="stressrank")
