"""Colours by role, so that one scene can be drawn in a light theme or a dark one."""

# Okabe and Ito's set, which readers with any common colour blindness can tell apart.
HUES = ["#56b4e9", "#e69f00", "#1fb389", "#cc79a7", "#0072b2", "#e3d534", "#e0691a", "#a0a0a0"]
DARK_HUES = {"#0072b2"}  # These need white type.

ROLES = {  # In the light theme, and in the dark one.
    "paper": ("#ffffff", "#15181d"),
    "panel": ("#f1f4f8", "#232830"),
    "edge": ("#b9c2cf", "#566070"),
    "faint": ("#7f8a9a", "#8792a3"),
    "muted": ("#505b6b", "#b0b9c7"),
    "ink": ("#161b22", "#f0f3f7"),
    "accent": ("#0b5cad", "#7cc0ff"),
    "alarm": ("#b83a00", "#ff9d66"),
    "split0": ("#d5e6f7", "#23405e"),
    "split1": ("#fbe8c6", "#54411e"),
}


def _paler(colour: str) -> str:
    channels = (int(colour[at : at + 2], 16) for at in (1, 3, 5))
    return "#" + "".join(f"{round(255 - (255 - channel) * 0.3):02x}" for channel in channels)


def theme(dark: bool = False) -> dict[str, str]:
    """Keys look the same in both themes: eight solid colours, and then eight pale ones."""
    colours = {role: both[dark] for role, both in ROLES.items()}
    colours |= {"black": "#101317", "white": "#ffffff"}
    for number, colour in enumerate(HUES):
        colours |= {f"hue{number}": colour, f"pale{number}": _paler(colour)}
    return colours


def hue(number: int) -> str:
    return f"hue{number % len(HUES)}"


def key_colours(number: int) -> tuple[str, str]:
    """The fill behind the nth key, and the colour of its type."""
    ring, place = divmod(number, len(HUES))
    if ring % 2:
        return f"pale{place}", "black"
    return hue(place), "white" if HUES[place] in DARK_HUES else "black"
