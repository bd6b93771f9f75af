"""A designer's own pretend player. No game can name it, and it shares nothing with real ones."""

from dataclasses import dataclass

from characters.models import Character
from characters.palace import Woken, sort_out, stir
from language.embedder import Embeddings, get_embedder
from language.judge import gist
from language.llm import Llm
from memories.chat.errors import ChatError
from memories.chat.history import spoken
from memories.chat.upstream import complete
from memories.erase import erase_bonds
from memories.models import Bond, Memory, Player, Speaker
from memories.recall import Recall, recall
from memories.remember import preview, read_bond
from memories.screening import unwanted
from memories.turns import NewTurn, post_turns


@dataclass(frozen=True)
class Scene:
    text: str
    affinity: int
    public: bool


@dataclass(frozen=True)
class Trial:
    recall: Recall
    woken: list[Woken]
    withheld: list[Woken]


def sandbox_bond(character: Character, user_id: int) -> Bond:
    """Unsaved until a line is kept. The slash in the player's id cannot be written in a URL of the API."""
    player = {"game": character.game, "external_id": f"sandbox/{user_id}", "is_sandbox": True}
    bond = character.bonds.filter(**{f"player__{name}": value for name, value in player.items()}).first()
    return bond or Bond(character=character, player=Player(**player))


def try_line(bond: Bond, scene: Scene) -> Trial:
    """The recall that a game would get, and beside it the secrets that a game would not."""
    bond.affinity = scene.affinity
    embeddings = Embeddings(get_embedder())
    stirred = stir(bond.character, scene.text, embeddings, gist(scene.text, embeddings))
    woken, withheld = sort_out(stirred, bond.character, affinity=scene.affinity, public=scene.public)
    return Trial(recall(bond, scene.text, public=scene.public, explain=True), woken, withheld)


def would_remember(bond: Bond, text: str) -> list[Memory]:
    return [] if unwanted(bond, [text])[0] else preview(bond, text)


def keep_line(bond: Bond, scene: Scene) -> None:
    """Send the line through the real pipeline, so that later lines can recall it."""
    if not bond.pk:
        draft = bond.player
        player, _ = Player.objects.get_or_create(game=draft.game, external_id=draft.external_id, is_sandbox=True)
        bond, _ = Bond.objects.get_or_create(character=bond.character, player=player)
    post_turns(bond, [NewTurn(Speaker.PLAYER, scene.text, public=scene.public)])
    read_bond(bond.pk, wait=True)


def start_over(bond: Bond) -> None:
    erase_bonds(Bond.objects.filter(pk=bond.pk))


def prompt_of(answer: Recall) -> str:
    return f"{answer.persona}\n\n{answer.context}"


def reply_to(bond: Bond, scene: Scene, llm: Llm) -> str:
    """Raises ChatError."""
    prompt = prompt_of(try_line(bond, scene).recall)
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": scene.text}]
    completion = complete(llm, {"model": llm.model, "messages": messages})
    if reply := spoken(completion["choices"][0]["message"].get("content") or ""):
        return reply
    raise ChatError(502, "model_failed", "The model's reply was empty.")
