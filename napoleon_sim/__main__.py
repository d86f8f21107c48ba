from napoleon_sim.cli import main

main()
