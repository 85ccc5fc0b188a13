"""The only module that talks to Hindsight. Each call has its own client and a hard time limit."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import TYPE_CHECKING, Any, TypeVar

from core.base import clock, deadline
from core.base.errors import ServiceError
from core.base.loopback import is_loopback
from core.base.masking import masked

if TYPE_CHECKING:
    from hindsight_client import Hindsight

T = TypeVar("T")
TagGroups = list[dict[str, Any]]
MISSION = (
    "Remember one NSE swing trader's paper trades, lessons and rules. Say what happened in like conditions, "
    "after charges. Never turn a single result into a rule, and say when the evidence is thin."
)
DISPOSITION = {"skepticism": 5, "literalism": 4, "empathy": 2}
OTHER_WAYS_TO_RECALL = ("enable_text_search", "enable_temporal_retrieval", "enable_graph_retrieval", "enable_reranking")
REFLECT_SECONDS = 310.0  # the server gives up by itself at 300
NO_MODEL = 400  # the status with which a server that has none answers reflect
DIRECTIVE = "TradeMind rule"  # the name of ours; any other belongs to the bank's owner
MOST_DIRECTIVES = 1000
GRACE_SECONDS = 0.2  # for a client to close after its time is up


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    day: date | None  # the server adds it to the text that it embeds
    tags: list[str]


def _explained(status: int | None) -> str:
    if status in (401, 403):
        return f"Hindsight refused the key ({status}). Check HINDSIGHT_API_KEY."
    if status == 402:
        return "Hindsight is out of credits (402). Add credits to its account; your memories wait here until then."
    if status == 429:
        return "Hindsight is limiting requests (429). Try again in a minute."
    if status == 404:
        return "Hindsight answered 404. Check HINDSIGHT_URL."
    return f"Hindsight answered with an error ({status})."


@dataclass(frozen=True)
class Bank:
    """One bank on one server. `server` stays the same when a local server changes its port."""

    url: str
    key: str | None = field(repr=False)
    id: str
    server: str
    timeout: float
    down: str | None = None  # why there is no point in trying
    model: str = ""  # changes when the local server is given another language model

    def _call(self, seconds: float, operation: Callable[["Hindsight"], Awaitable[T]]) -> T:
        if self.down:
            raise ServiceError(self.down)
        import aiohttp
        from hindsight_client import Hindsight
        from hindsight_client_api.exceptions import ApiException

        async def session() -> T:
            # A client belongs to the event loop that first used it, so none is kept.
            client = Hindsight(self.url, self.key, timeout=seconds, max_attempts=1)
            if is_loopback(self.url):
                # The client's own session obeys HTTP_PROXY, has no switch for that, and would hand it the key.
                client.banks.api_client.rest_client._pool_manager = aiohttp.ClientSession()
            try:
                return await asyncio.wait_for(operation(client), seconds)
            finally:
                await client.aclose()  # type: ignore[no-untyped-call]

        try:
            return deadline.within(seconds + GRACE_SECONDS, lambda: asyncio.run(session()))
        except TimeoutError:
            raise ServiceError("Hindsight did not answer in time.", timed_out=True) from None
        except (ApiException, aiohttp.ClientResponseError) as error:
            if error.status != 200:
                raise ServiceError(_explained(error.status), status=error.status) from None
        except (aiohttp.ClientError, OSError):
            raise ServiceError("Hindsight cannot be reached.") from None
        except (ValueError, TypeError, AttributeError):
            pass  # how the generated client fails on a body of another shape
        raise ServiceError("The server's reply is not Hindsight's. Check HINDSIGHT_URL.")

    @contextmanager
    def unless_slow(self) -> Iterator[None]:
        """For calls that a page waits on. For a while after one has timed out, it raises ServiceError at once."""
        if deadline.hung_lately(self.url):
            raise ServiceError("Hindsight did not answer in time a moment ago.")
        try:
            yield
        except ServiceError as error:
            if error.timed_out:
                deadline.note_hang(self.url)
            raise

    @property
    def for_own_words(self) -> "Bank":
        """The bank beside this one that holds the trader's own sentences, each by itself."""
        return replace(self, id=f"{self.id}-words")

    def create(self, seconds: float, *, by_meaning_only: bool = False) -> None:
        """Makes the bank if it is missing. One that is there keeps its settings, which its owner may have changed."""

        async def operation(client: "Hindsight") -> None:
            from hindsight_client_api.exceptions import NotFoundException
            from hindsight_client_api.models.bank_config_update import BankConfigUpdate
            from hindsight_client_api.models.create_bank_request import CreateBankRequest

            with suppress(NotFoundException, ValueError):  # a reply of another shape does not show that it is there
                await client.alist_memories(self.id, limit=1)
                return
            # Chunks mode calls no model and keeps the text exact; a free Groq key cannot drive the default mode.
            wanted = CreateBankRequest(
                reflect_mission=MISSION, retain_extraction_mode="chunks", enable_observations=False
            )
            if by_meaning_only:
                wanted = wanted.model_copy(update=dict.fromkeys(OTHER_WAYS_TO_RECALL, False))
            # `acreate_bank` would always obey HTTP_PROXY.
            profile = await client.banks.create_or_update_bank(self.id, wanted, _request_timeout=seconds)
            if profile.disposition.model_dump() != DISPOSITION:
                change = BankConfigUpdate(updates={f"disposition_{trait}": n for trait, n in DISPOSITION.items()})
                with suppress(NotFoundException):  # a server may have its configuration API turned off
                    await client.banks.update_bank_config(self.id, change, _request_timeout=seconds)

        self._call(seconds, operation)

    def _remove(self, seconds: float, operation: Callable[["Hindsight"], Awaitable[object]]) -> None:
        """What is not there needs no removing."""
        try:
            self._call(seconds, operation)
        except ServiceError as error:
            if error.status != 404:
                raise

    def delete(self, seconds: float) -> None:
        """The whole bank, and the one of own words beside it, for good."""
        self._remove(seconds, lambda client: client.adelete_bank(self.for_own_words.id))
        self._remove(seconds, lambda client: client.adelete_bank(self.id))

    def retain(self, documents: Sequence[Document], seconds: float) -> None:
        """Stores the documents, masked, in place of any with the same ids."""
        items = [
            {
                "content": masked(document.text),
                "document_id": document.id,
                "timestamp": datetime.combine(document.day, clock.FINAL, clock.IST) if document.day else "unset",
                "tags": document.tags,
            }
            for document in documents
        ]

        async def operation(client: "Hindsight") -> bool:
            return (await client.aretain_batch(self.id, items)).success

        if not self._call(seconds, operation):
            raise ServiceError("Hindsight did not keep what was sent.")

    def set_validity(self, document_id: str, valid: bool, seconds: float) -> bool:
        """Invalidates or restores a document, and says whether the bank holds it at all."""

        async def operation(client: "Hindsight") -> bool:
            from hindsight_client_api.models.update_memory_request import UpdateMemoryRequest

            good = (await client.alist_memories(self.id, document_id=document_id, state="valid")).items
            bad = (await client.alist_memories(self.id, document_id=document_id, state="invalidated")).items
            change = UpdateMemoryRequest(state="valid")
            if not valid:
                change = UpdateMemoryRequest(state="invalidated", reason="Marked wrong by the trader.")
            for unit in bad if valid else good:
                await client.memory.update_memory(self.id, unit.id, change, _request_timeout=seconds)
            return bool(good or bad)

        return self._call(seconds, operation)

    def is_empty(self, seconds: float) -> bool:
        """Whether the bank lists no memory."""

        async def operation(client: "Hindsight") -> bool:
            return not (await client.alist_memories(self.id, limit=1)).items

        return self._call(seconds, operation)

    def forget(self, document_id: str, seconds: float) -> None:
        """Deletes a document for good, if the bank has it."""
        self._remove(seconds, lambda c: c.documents.delete_document(self.id, document_id, _request_timeout=seconds))

    def recall(self, query: str, tag_groups: TagGroups, seconds: float) -> list[str]:
        """Document ids, best first. The recalled text is never read."""

        async def operation(client: "Hindsight") -> list[str]:
            reply = await client.arecall(self.id, masked(query), max_tokens=2500, budget="low", tag_groups=tag_groups)
            return [result.document_id for result in reply.results if result.document_id]

        return self._call(seconds, operation)

    def nearest(self, query: str, least: float, seconds: float) -> dict[str, float]:
        """Up to a hundred document ids, each with its cosine similarity to the query, which is `least` or more."""

        async def operation(client: "Hindsight") -> dict[str, float]:
            floor = {"semantic": least}
            reply = await client.arecall(self.id, masked(query), max_tokens=10_000, budget="low", min_scores=floor)
            return {
                result.document_id: result.scores.semantic
                for result in reply.results
                if result.document_id and result.scores and result.scores.semantic is not None
            }

        return self._call(seconds, operation)

    def document_ids(self, most: int, seconds: float) -> set[str]:
        """The ids of up to `most` of the bank's documents."""

        async def operation(client: "Hindsight") -> set[str]:
            listed = await client.documents.list_documents(self.id, limit=most, _request_timeout=seconds)
            return {document.id for document in listed.items}

        return self._call(seconds, operation)

    async def _set_directives(self, client: "Hindsight", wanted: set[str]) -> None:
        missing = set(wanted)
        for held in (await client.alist_directives(self.id, limit=MOST_DIRECTIVES)).items:
            if held.name == DIRECTIVE and held.content in missing:
                missing.remove(held.content)
            elif held.name == DIRECTIVE:
                await client.adelete_directive(self.id, held.id)
        for content in sorted(missing):
            await client.acreate_directive(self.id, DIRECTIVE, content)

    def reflect(self, query: str, tag_groups: TagGroups, directives: set[str], seconds: float) -> tuple[str, list[str]]:
        """The model's answer under these directives, and the documents that it rests on. See NO_MODEL."""

        async def operation(client: "Hindsight") -> tuple[str, list[str]]:
            await self._set_directives(client, directives)
            reply = await client.areflect(self.id, masked(query), tag_groups=tag_groups, include_facts=True)
            facts = (reply.based_on and reply.based_on.memories) or []
            return reply.text, [fact.document_id for fact in facts if fact.document_id]

        return self._call(seconds, operation)
