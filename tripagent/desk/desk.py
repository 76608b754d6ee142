"""What callers can ask of a trip, turned into signals. The API and the pages both come here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from statemachine import Engine, Instance, Refused, Signal, StartKey
from tripagent.desk.history import Happening, happening
from tripagent.domain.criteria import StatedCriteria
from tripagent.domain.language import Language
from tripagent.domain.money import Money
from tripagent.domain.options import TripOption
from tripagent.domain.travellers import Objection, Traveller
from tripagent.locales.phrasebook import Phrasebook
from tripagent.presenting import in_words
from tripagent.reading import Interpretation
from tripagent.trip.guards import MAX_ROUNDS, has_rounds_left, is_the_chosen_option, was_offered
from tripagent.trip.roster import Agents
from tripagent.trip.signals import ApproveTrip, BookTrip, CancelTrip, FindTrip, RefineTrip
from tripagent.trip.states import Sent, Trip, TripState, WithSelection
from tripagent.trip.steps import reading
from tripagent.trip.steps.purchasing import MissingReference

_PHRASES = Phrasebook("steps")
_YOUNGEST_ADULT_FARE = 12
_OLD_CHOICE = "that option is from an earlier round: choose one of the trip's present options"


@dataclass(frozen=True, slots=True)
class Fault:
    """What is wrong with a field, in words."""

    field: str
    reason: str


class Invalid(Exception):
    """What was asked can never be done as it stands, whatever the trip's state."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__("; ".join(f"{each.field}: {each.reason}" for each in faults))
        self.faults = faults


@dataclass(frozen=True)
class Desk:
    """Methods raise `Incomplete`, `Invalid` or what the engine raises, and then change nothing."""

    engine: Engine
    agents: Agents

    async def interpret(self, signal: FindTrip) -> Interpretation:
        return await reading.interpret(signal, self.agents)

    async def find(self, signal: FindTrip, key: StartKey | None = None) -> Instance:
        return await self.engine.start(signal, key=key)

    async def book(
        self, instance: Instance, option_id: str, travellers: Sequence[Traveller], phone: str
    ) -> Instance:
        """Book the option. The same choice again is answered like the first, and books nothing."""
        choice = BookTrip(option_id=option_id, travellers=tuple(travellers), phone=phone)
        if isinstance(instance.state, Sent):
            signal = self._checked(instance.state, choice)
            _refuse_while_in_review(instance)
            try:
                return await self.engine.signal(instance.id, signal)
            except Refused as refusal:
                if was_offered.__name__ in refusal.guards:
                    raise Refused(_OLD_CHOICE, state=refusal.state) from None
                instance = await self.engine.get(instance.id)  # perhaps a twin came first
        if not isinstance(instance.state, WithSelection):
            raise _not_taken(instance, "a booking")
        chosen = instance.state.selection
        if (chosen.option.id, chosen.travellers, chosen.phone) != (
            option_id,
            choice.travellers,
            phone,
        ):
            reason = f"option {chosen.option.id} has already been chosen"
            details = ", with other details" if chosen.option.id == option_id else ""
            raise Refused(reason + details, state=instance.state_name)
        return instance

    def _checked(self, sent: Sent, choice: BookTrip) -> BookTrip:
        option = sent.option(choice.option_id)
        if choice.option_id in sent.trip.earlier_options:
            raise Refused(_OLD_CHOICE, state=Sent.__name__)
        if option is None:
            raise Invalid(Fault(field="option_id", reason="that option was never offered"))
        if objections := self._objections(sent.trip, option, choice):
            raise Invalid(*objections)
        rules, source = self.agents.rules, option.total.currency
        if rules.approval_above is None:
            return choice
        limit = Money(amount=rules.approval_above, currency=rules.currency)
        rate = None if source == limit.currency else self.agents.rates.rate(source, limit.currency)
        return choice.model_copy(update={"approval_above": limit, "rate": rate})

    def _objections(self, trip: Trip, option: TripOption, choice: BookTrip) -> list[Fault]:
        request, travellers = trip.request, choice.travellers
        if len(travellers) != request.party_size:
            sizes = {"expected": request.party_size, "given": len(travellers)}
            reason = _PHRASES.say(request.language, "party_size", **sizes)
            return [Fault(field="travellers", reason=reason)]
        unborn = _PHRASES.say(request.language, "born_in_future")
        found = [
            Fault(field=f"travellers.{index}.born_on", reason=unborn)
            for index, traveller in enumerate(travellers)
            if traveller.born_on > self.agents.clock.now().date()
        ]
        grown = sum(each.age_on(request.depart_on) >= _YOUNGEST_ADULT_FARE for each in travellers)
        if not found and grown < request.adults:
            reason = _PHRASES.say(request.language, "too_few_adults", expected=request.adults)
            found.append(Fault(field="travellers", reason=reason))
        suppliers, party = self.agents.suppliers(trip), (request, travellers, choice.phone)
        objections: list[Objection] = []
        if option.flight and suppliers.flights:
            objections += suppliers.flights.objections(option.flight, *party)
        if option.accommodation and suppliers.accommodations:
            objections += suppliers.accommodations.objections(option.accommodation, *party)
        return found + [Fault(o.field, in_words(o.reason, request.language)) for o in objections]

    async def refine(
        self,
        instance: Instance,
        question: str | None,
        criteria: StatedCriteria | None,
        today: date | None = None,
    ) -> Instance:
        state = instance.state
        if not isinstance(state, TripState) or RefineTrip not in self.signals(instance):
            raise _not_taken(instance, "a refinement")
        signal = await reading.refinement(state.trip, question, criteria, today, self.agents)
        try:
            return await self.engine.signal(instance.id, signal, if_entered=instance.entered)
        except Refused as refusal:
            if has_rounds_left.__name__ in refusal.guards:
                reason = f"a trip has at most {MAX_ROUNDS} rounds of options: ask for a new one"
                raise Invalid(Fault(field="rounds", reason=reason)) from None
            raise

    async def cancel(self, instance: Instance) -> Instance:
        return await self.engine.signal(instance.id, CancelTrip())

    async def approve(self, instance: Instance, option_id: str) -> Instance:
        _refuse_while_in_review(instance)
        try:
            return await self.engine.signal(instance.id, ApproveTrip(option_id=option_id))
        except Refused as refusal:
            if is_the_chosen_option.__name__ in refusal.guards:
                raise Refused("that is not the chosen option", state=refusal.state) from None
            raise

    async def retry(self, instance: Instance) -> Instance:
        return await self.engine.retry(instance.id)

    async def resolve(
        self, instance: Instance, done: bool, reference: str | None, step: str | None = None
    ) -> Instance:
        try:
            return await self.engine.resolve(instance.id, done=done, reference=reference, step=step)
        except MissingReference as missing:
            raise Invalid(Fault(field="reference", reason=str(missing))) from None

    async def history(self, instance: Instance) -> list[Happening]:
        return [happening(self.engine, each) for each in await self.engine.history(instance.id)]

    def signals(self, instance: Instance) -> list[type[Signal]]:
        """The signals that the declaration allows in the trip's state."""
        readable = isinstance(instance.state, TripState)
        return self.engine.process.signals(instance.state_name) if readable else []


def language_of(instance: Instance) -> Language:
    state = instance.state
    return state.trip.request.language if isinstance(state, TripState) else "en"


def _refuse_while_in_review(instance: Instance) -> None:
    """An order that turned up late may be this very trip, which must not be bought again."""
    if instance.has_late_result:
        reason = "an earlier order may have gone through: the agency must settle that first"
        raise Refused(reason, state=instance.state_name)


def _not_taken(instance: Instance, what: str) -> Refused:
    if isinstance(instance.state, TripState):
        reason = f"a trip in {instance.state_name} does not take {what}"
    else:
        reason = "the trip's stored data cannot be read"
    return Refused(reason, state=instance.state_name)
