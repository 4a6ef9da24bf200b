from plybreed.cli import main

main()
