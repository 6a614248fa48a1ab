from vihje.cli import main

main(prog_name="vihje")
