from stressrank.cli.main import main

main(prog_name="stressrank")
