from woundgauge.cli import main

main(prog_name="woundgauge")
