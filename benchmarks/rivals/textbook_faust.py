"""Faust as its tutorial has it: one event at a time, Redis hashes, one prediction an event.

It is handed the finished context, which the others have to build.
"""

import sys
from pathlib import Path

import faust
import redis.asyncio

from benchmarks.rivals.scoring import valuations
from touchline.context import Context
from touchline.events import Event, restore
from touchline.ledger.careers import Careers
from touchline.ledger.packing import WORLD, Packer
from touchline.models import Models

EVENTS = "textbook.events"


def facts_of(event: Event) -> dict[str, bytes]:
    packer = Packer()
    packer.add(event)
    return {owner: facts for owner, facts in packer.packed().items() if owner != WORLD}


def main(broker: str, redis_url: str, model_file: str, context_file: str) -> None:
    app = faust.App(
        "textbook",
        broker=f"kafka://{broker}",
        value_serializer="raw",
        datadir=Path(model_file).with_name("textbook"),
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
    )
    models = Models.from_bytes(Path(model_file).read_bytes())
    context = Context.from_bytes(Path(context_file).read_bytes())
    client = redis.asyncio.Redis.from_url(redis_url, protocol=2)

    @app.agent(app.topic(EVENTS))
    async def value(stream: faust.Stream[bytes]) -> None:
        ids = {int(key): name.decode() for key, name in (await client.hgetall("ids")).items()}
        async for payload in stream:
            event, packed, names = restore(payload), {}, []
            for player, facts in facts_of(event).items():
                await client.hset(f"player:{player}", f"{event.type}:{event.id}", facts)
                state = await client.hgetall(f"player:{player}")
                names.append(state.pop(b"name").decode())
                packed[player] = b"".join(state.values())
            if packed:
                bodies = valuations(Careers.unpack(packed), names, context, models, ids)
                await client.hset("valuations", mapping=bodies)
            await client.incr("done")

    faust.Worker(app, loglevel="warning", quiet=True).execute_from_commandline()


if __name__ == "__main__":
    main(*sys.argv[1:])
