"""The one place where settings become a store, a clock, a memory and an analyst."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from core.analyst.groq_api import Groq
from core.base import clock
from core.base.caches import by_revision
from core.base.errors import Refusal, RefusalCode
from core.market import index_and_vix, missing_days, panel, series
from core.market.breadth_and_strength import StoredMarket
from core.market.index_and_vix import Backdrop
from core.market.instruments import VIX, Instrument, canonical
from core.memory.hindsight.bank import Bank
from core.memory.hindsight.local import state as local
from core.ranks import stored as stored_ranks
from core.settings import Settings, load_settings, safe_text
from core.store import folders
from core.store.connection import Store
from core.technicals import conditions, setup_rows
from core.technicals.conditions import Condition
from core.technicals.conditions.functions import MODEL_RANK
from core.technicals.conditions.nodes import Call
from core.timeline import Timeline
from core.trading import books
from core.trading.books import Book

if TYPE_CHECKING:
    from core.analyst.gateway import Gateway

DEFAULT, DEMO = "default", "demo"


@dataclass(frozen=True)
class Workspace:
    """One profile, open. Cheap to make, and safe to share between threads."""

    home: Path
    profile: str
    store: Store
    settings: Settings
    now: Callable[[], datetime] = clock.now

    @classmethod
    def open(cls, home: Path, profile: str, now: Callable[[], datetime] = clock.now) -> "Workspace":
        """Makes the profile's store if it is new, or brings an older one up to date. It builds no demo."""
        settings = load_settings(home)
        return cls(home, profile, Store(folders.profile_store(home, profile)), settings, now)

    @property
    def is_simulated(self) -> bool:
        return self.profile == DEMO

    def require_real_prices(self) -> None:
        if self.is_simulated:
            raise Refusal(
                "The demo profile holds only its simulated prices. Use the default profile for real ones.",
                RefusalCode.WRONG_STATE,
            )

    @property
    def today(self) -> date:
        return self.now().astimezone(clock.IST).date()

    def last_close(self, book: Book | None = None) -> date:
        """The latest date whose candle a book may see."""
        return (book and book.clock) or clock.last_final_day(self.now())

    def date_in(self, book: Book) -> date:
        return book.clock or self.today

    def known_symbol(self, spelling: str) -> str:
        symbol = canonical(spelling)
        if series.revision(self.store, symbol) is None:
            have = series.symbols(self.store)
            hint = (
                f"It has {', '.join(have[:8])}{' and more' if have[8:] else ''}"
                if have
                else "Fetch or import some first"
            )
            raise Refusal(f"The {self.profile} profile has no prices for {symbol}. {hint}.", RefusalCode.NOT_FOUND)
        return symbol

    def tradable_symbol(self, spelling: str) -> str:
        symbol = self.known_symbol(spelling)
        if symbol == VIX:
            raise Refusal("India VIX is an input to the models, not something to trade. Choose another symbol.")
        return symbol

    def timeline(self, spelling: str) -> Timeline:
        return _timeline(self.store, self.tradable_symbol(spelling), self.home / "models")

    def timeline_of(self, member: panel.Member) -> Timeline:
        """Of prices that have been read already. It is not kept."""
        return _new_timeline(self.store, member, self.home / "models")

    def instrument_in(self, book: Book | None, symbol: str) -> Instrument:
        """As the book trades it. In blind practice its lot is 1, since the real one, or having none, would name it."""
        instrument = self.timeline(symbol).instrument
        return replace(instrument, stated_lot=1) if book and books.is_blind(self.store, book) else instrument

    @property
    def backdrop(self) -> Backdrop:
        return _backdrop(self.store)

    @property
    def market(self) -> StoredMarket:
        return StoredMarket(self.store)

    def computable(self, text: str) -> Condition:
        """The condition. Refused if it cannot be read, or reads prices that are not stored."""
        condition = conditions.parse(text)
        for symbol in sorted(condition.other_series):
            self.known_symbol(symbol)
        if condition.node.reads_the_market and not panel.has_enough_shares(self.store):
            raise Refusal(
                f"Breadth and ranks need prices for at least {panel.ENOUGH_SHARES} shares. "
                "Choose the wide market on the Data page.",
                RefusalCode.TOO_LITTLE_DATA,
            )
        if any(isinstance(part, Call) and part.name == MODEL_RANK for part in condition.node.walk()):
            if stored_ranks.is_behind(self.store):
                stored_ranks.refresh(self.store)
            if why_none := stored_ranks.of(self.store).why_none:
                raise Refusal(why_none, RefusalCode.TOO_LITTLE_DATA)
        return condition

    @property
    def bank(self) -> Bank | None:
        """HINDSIGHT_URL if it is set, else the local server if that was chosen."""
        settings = self.settings
        name = f"trademind-{self.profile}-{self.store.uid}"
        if settings.hindsight_url:
            key = settings.hindsight_api_key.get_secret_value() if settings.hindsight_api_key else None
            return Bank(settings.hindsight_url, key, name, settings.hindsight_url, settings.hindsight_timeout)
        if not settings.trademind_local_hindsight:
            return None
        server = local.current(self.home)
        down = None if server.phase is local.Phase.RUNNING else server.in_words
        place = f"local {server.database_id}"
        return Bank(server.url, server.key, name, place, settings.hindsight_timeout, down, server.model)

    @property
    def groq(self) -> Groq | None:
        settings = self.settings
        if settings.groq_api_key is None:
            return None
        key = settings.groq_api_key.get_secret_value()
        models = (settings.groq_model, settings.groq_spare_model)
        limits = settings.groq_timeout, settings.groq_token_limit, settings.groq_daily_tokens
        return Groq(key, settings.groq_base_url, models, *limits)

    def gateway(self, purpose: str) -> "Gateway | None":
        from core.analyst.gateway import Gateway  # slow to load, and most commands ask Groq nothing

        return Gateway(groq, self.store, self.now(), purpose) if (groq := self.groq) else None

    def own_words(self, text: str, name: str) -> str:
        settings = self.settings
        secrets = (settings.groq_api_key, settings.hindsight_api_key, settings.trademind_hindsight_model_key)
        keys = [local.load(self.home).key, *(secret.get_secret_value() for secret in secrets if secret)]
        # A short placeholder key, such as "test", would match ordinary words.
        return safe_text(text, name, [key for key in keys if len(key) >= 8])


@by_revision(index_and_vix.revision, most=4)
def _backdrop(store: Store) -> Backdrop:
    return index_and_vix.load(store)


def _timeline_revision(store: Store, symbol: str, _: Path) -> Hashable:
    prices = series.revision(store, symbol), index_and_vix.revision(store)
    return prices, missing_days.sessions(store), setup_rows.revision(store)


@by_revision(_timeline_revision, most=64)
def _timeline(store: Store, symbol: str, model_cache: Path) -> Timeline:
    return _new_timeline(store, panel.member_of(store, symbol), model_cache)


def _new_timeline(store: Store, member: panel.Member, model_cache: Path) -> Timeline:
    return Timeline(member, _backdrop(store), model_cache, setup_rows.current(store), StoredMarket(store))
