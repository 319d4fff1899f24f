"""The stack's secrets, read and cached by Powertools' Parameters."""

from aws_lambda_powertools.utilities.parameters import GetParameterError, SecretsProvider

from tallystream.aws import clients
from tallystream.runtime import Runtime


def read(runtime: Runtime, setting: str, max_age_seconds: int) -> str:
    """The secret that this environment variable names."""
    try:
        return str(runtime.kept(_provider).get(runtime.setting(setting), max_age_seconds))
    except GetParameterError as error:
        # Powertools wraps every error, and the cause decides between a 503 and a 500.
        raise (error.__context__ or error) from None


def _provider(runtime: Runtime) -> SecretsProvider:
    return SecretsProvider(boto3_client=clients.secrets_manager(runtime))
