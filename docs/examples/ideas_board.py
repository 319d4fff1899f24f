"""What an app's backend does for an ideas board. Needs PyJWT and httpx, TALLY_URL and POLL_KEY.

python ideas_board.py ideas upvote user-42 dark-mode
"""

import os
import sys

import httpx
from app_vote import voter_token


def as_user(user_id: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {voter_token(os.environ['POLL_KEY'], user_id)}"}


def upvote(poll: httpx.Client, user_id: str, ref: str) -> httpx.Response:
    return poll.put("ballot/choices", params={"ref": ref}, headers=as_user(user_id))


def unvote(poll: httpx.Client, user_id: str, ref: str) -> httpx.Response:
    return poll.delete("ballot/choices", params={"ref": ref}, headers=as_user(user_id))


def post(poll: httpx.Client, user_id: str, title: str) -> httpx.Response:
    return poll.post("submissions", json={"title": title}, headers=as_user(user_id))


def top(poll: httpx.Client) -> httpx.Response:
    return poll.get("results", params={"limit": 10})


if __name__ == "__main__":
    poll_id, action, *arguments = sys.argv[1:]
    actions = {"upvote": upvote, "unvote": unvote, "post": post, "top": top}
    with httpx.Client(base_url=f"{os.environ['TALLY_URL']}/api/polls/{poll_id}/") as client:
        answer = actions[action](client, *arguments)
    print(answer.status_code, answer.text)
    sys.exit(not answer.is_success)
