"""The workload on LangGraph: async nodes, its SQLite checkpointer, `durability="sync"`."""

from contextlib import asynccontextmanager
from typing import TypedDict

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt

from tests.benchmarks.engines import workload


class Trip(TypedDict, total=False):
    trip: int
    flights: str
    hotels: str
    planned: int
    mail: str
    reservation: str
    confirmation: str


async def find_flights(state):
    return {"flights": workload.find_flights(state["trip"])}


async def find_hotels(state):
    return {"hotels": workload.find_hotels(state["trip"])}


async def plan(state):
    return {"planned": workload.plan(state["flights"], state["hotels"])}


async def send(state):
    return {"mail": workload.send(state["planned"])}


async def reserve(state):
    # Waiting here saves it the checkpoint that a node of its own would cost.
    offer = workload.chosen(state["flights"], state["hotels"], interrupt("choose")["choice"])
    return {"reservation": workload.reserve(offer)}


async def confirm(state):
    return {"confirmation": workload.confirm(state["mail"], state["reservation"])}


def _graph():
    graph = StateGraph(Trip).add_node(find_flights).add_node(find_hotels)
    graph.add_sequence([plan, send, reserve, confirm])
    graph.add_edge(START, "find_flights").add_edge(START, "find_hotels")
    return graph.add_edge(["find_flights", "find_hotels"], "plan").add_edge("confirm", END)


@asynccontextmanager
async def opened(url):
    async def run(trip):
        thread = {"configurable": {"thread_id": str(trip)}}
        await graph.ainvoke({"trip": trip}, thread, durability="sync")
        choice = Command(resume={"choice": workload.choice_of(trip)})
        return (await graph.ainvoke(choice, thread, durability="sync"))["confirmation"]

    async with AsyncSqliteSaver.from_conn_string(url.removeprefix("sqlite:///")) as saver:
        await saver.setup()  # switches the write-ahead log on
        await saver.conn.execute("PRAGMA synchronous=FULL")
        graph = _graph().compile(checkpointer=saver)
        yield run
