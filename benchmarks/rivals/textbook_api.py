"""FastAPI as its tutorial has it: a sync handler with a response model."""

import json
import sys
from typing import Any

import redis
import uvicorn
from fastapi import FastAPI, HTTPException

from touchline.store.connection import Keys
from touchline.valuation.document import Valuation


def main(redis_url: str, port: str) -> None:
    app, client, key = FastAPI(), redis.Redis.from_url(redis_url, protocol=2), Keys("").valuations

    @app.get("/v1/players/{player_id}/valuation", response_model=Valuation)
    def valuation(player_id: str) -> Any:
        if (body := client.hget(key, player_id)) is None:
            raise HTTPException(404)
        return json.loads(body)

    uvicorn.run(app, port=int(port), log_level="warning", access_log=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
