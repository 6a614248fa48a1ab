"""Annif's server, with one request at a time in each worker.

With the Voikko analyzer, requests that share a worker at once fail or lose their connection.
"""

import asyncio

from annif import create_app

annif, turn = create_app(), asyncio.Lock()


async def app(scope, receive, send):
    if scope["type"] != "http":
        return await annif(scope, receive, send)
    async with turn:
        return await annif(scope, receive, send)
