from gpu_aco.cli import main

main()
