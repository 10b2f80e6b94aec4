"""Make the viewer's pictures in docs/images, each by the command that a reader would type."""

from pathlib import Path

from wumpus.cli import main

IMAGES = Path(__file__).parent.parent / "images"
PICTURES = {
    "play.gif": "play",
    "decision.png": "play",
    "exercise.png": "sandbox --exercise --why 1,3",
    "enlarged.png": "sandbox --exercise --why 1,3 --enlarge --theme light",
    "network.png": "play --overlay network --step 12",
    "proof.png": "play --map textbook --step 6 --overlay logic --why 3,1",
    "explaining-away.png": "play --step 19 --why 2,4",
    "side-by-side.png": "play --versus logical",
    "large.png": "play --agent safest --size 50x50 --pit-prior 0.05 --seed 11 --step 300",
}


def make(path: Path, command: str) -> None:
    flag, size = ("--record", "1024x640") if path.suffix == ".gif" else ("--screenshot", "1440x900")
    if code := main([*command.split(), flag, str(path), "--window", size, "--force"]):
        raise SystemExit(code)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    for name, command in PICTURES.items():
        make(IMAGES / name, command)
