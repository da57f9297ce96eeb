"""The neural observer's extensions of the thesis's rule. With all off, it is the gradient observer."""

from model.settings.base import Settings, setting


class NeuralSettings(Settings):
    competition: bool = setting(
        True,
        "Joints compete for a dot and dots for a joint, each by its own prediction error. "
        "Off, every weight descends alone, and two joints may take the same dot.",
    )
    outlet: bool = setting(
        True,
        "A joint that no dot fits stays unbound. Off, the competition forces a dot on it if there is one.",
        label="Joints may be hidden",
    )
    rival_views: bool = setting(
        True,
        "Copies of the network start from other views, and the one with the least error leads. "
        "Off, one copy descends from the view as it is.",
    )
    balance: bool = setting(
        True,
        "Turns and shifts the view by a fixed share of what the errors ask for, about the body's middle. "
        "Off, the thesis's rates apply, at which some axes creep.",
        label="Balanced steps",
    )
    size: bool = setting(True, "Infers the body's size, and so the unit of length.", label="Infer the size")
    follow: bool = setting(
        True, "Moves the view along with the body, and codes motion against it.", label="Follow the body"
    )
    depth: bool = setting(True, "Infers a depth for each flat dot.", label="Infer depth")
    upright: float = setting(
        0.0,
        "How strongly it expects an upright body, as people do: it tries tilted views less often, "
        "and trusts them less.",
        0,
        1,
        label="Expect upright",
    )
    views: int = setting(24, "How many copies compete while no body fits well.", 2, 64)
    binding_rate: float = setting(
        0.1, "The share of the way that a competing bias goes in 1/120 s.", 0.005, 1, log=True
    )
    view_rate: float = setting(
        0.3, "The share of the way that a balanced step goes in 1/120 s.", 0.005, 1, log=True
    )


THESIS = NeuralSettings(
    competition=False, outlet=False, rival_views=False, balance=False, size=False, follow=False, depth=False
)
