"""Pictures of worlds. Importing a picture's module here registers it."""

from bandit_tui.views.mdp.pictures import general, hub, line, maze, ring, river
from bandit_tui.views.mdp.pictures.scene import Scene, WorldPicture
from bandit_tui.views.mdp.pictures.tree import SampleTree

__all__ = ["general", "hub", "line", "maze", "picture_of", "ring", "river"]


def picture_of(scene: Scene) -> WorldPicture:
    if scene.grows_tree:
        return SampleTree(scene)
    pictures = (
        picture(scene)
        for world in type(scene.world).__mro__
        for picture in WorldPicture.by_world.get(world, [])
    )
    return next(picture for picture in pictures if picture.suits())
