import typer

from benchmarks.fit.command import main

if __name__ == "__main__":
    typer.run(main)
