"""The one typed settings object, read from the environment and `.env`."""

import ipaddress
import re
from collections.abc import Container
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from crawler.errors import InvalidInputError
from crawler.settings.signing_key import signing_key
from crawler.util.text import first_problem, redact

Count = Annotated[int, Field(ge=1, le=100_000)]
Seconds = Annotated[float, Field(ge=0, le=30 * 86_400)]

_SUBMITTERS = {
    "num_videos",
    "index_stills",
}  # resolved at submission, and so no concern of a worker
_SERVERS = {"api_token", "api_source_dirs", "max_upload_mb"}
_STREAMS = {"request_stream", "event_stream", "event_stream_length"}  # they change no job
_PAIRS = (
    ("tiktok_client_key", "tiktok_client_secret"),
    ("instagram_access_token", "instagram_user_id"),
)


def _starting_with(*schemes: str, has_one_host: bool = True) -> AfterValidator:
    def check(url: str) -> str:
        if url.partition("://")[0] not in schemes or "://" not in url:
            raise ValueError(f"should be a URL that starts with {schemes[0]}://")
        try:
            _ = has_one_host and urlsplit(url).port
        except ValueError:
            raise ValueError("has a malformed host or port") from None
        return url

    return AfterValidator(check)


def _bucket_or_folder(url: str) -> str:
    if not re.fullmatch(r"s3://[\w.-]{3,255}(/[^?#]*)?|file:///.*", url):
        raise ValueError("should be s3://BUCKET/PREFIX, with no credentials, or file:///FOLDER")
    return url


def _one_server(url: str) -> str:
    if re.match(r"[\w+-]*(sentinel|cluster)[\w+-]*://", url):
        raise ValueError("should name one standalone server: Sentinel and clusters are unsupported")
    return url


def _absolute_folder(path: Path) -> Path:
    path = path.expanduser().resolve()
    if path.exists() and not path.is_dir():
        raise ValueError(f"should be a folder, but {path} is a file")
    return path


def _one_word(secret: str) -> str:
    if not re.fullmatch(r"[!-~]+", secret):
        raise ValueError("should hold no spaces, line breaks or special letters; paste it again")
    return secret


def _email_or_url(contact: str) -> str:
    if not re.fullmatch(r"(?=.+@.+\..|https?://.)[!-'*-\[\]-~]{1,200}", contact):
        raise ValueError("should be one email address or URL, in ASCII and without brackets")
    return contact


def _usable_for_signing(secret: str) -> str:
    signing_key(secret)
    return secret


SiteUrl = Annotated[str, _starting_with("https", "http")]
ProxyUrl = Annotated[str, _starting_with("http", "https", "socks4", "socks4a", "socks5", "socks5h")]
DatabaseUrl = Annotated[str, _starting_with("postgresql", "postgres", has_one_host=False)]
RedisUrl = Annotated[str, AfterValidator(_one_server), _starting_with("redis", "rediss", "unix")]
StorageUrl = Annotated[str, _starting_with("s3", "file"), AfterValidator(_bucket_or_folder)]
File = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Folder = Annotated[Path, AfterValidator(_absolute_folder)]
Secret = Annotated[str, AfterValidator(_one_word)]
SigningSecret = Annotated[str, AfterValidator(_usable_for_signing)]
StreamName = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_one_word)]
HourlyLimit = Annotated[int, Field(ge=0, le=1_000_000)]


class PlatformSettings(BaseModel):
    """What can differ by platform, set as `PER_PLATFORM__YOUTUBE__PROXY` and so on."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, hide_input_in_errors=True, str_strip_whitespace=True
    )

    cookies_file: File | None = None
    proxy: ProxyUrl | None = Field(default=None, repr=False)
    delay_s: Seconds | None = None
    hourly_limit: HourlyLimit | None = None


class Settings(BaseSettings):
    """Each field is the environment variable of the same name in capitals."""

    model_config = SettingsConfigDict(
        dotenv_filtering="only_existing",  # other tools share the file
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        env_nested_delimiter="__",
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
        str_strip_whitespace=True,
    )

    data_dir: Folder = Field(default_factory=lambda: platformdirs.user_data_path("framecrawl"))
    video_dir: Folder | None = None
    storage_url: StorageUrl | None = None
    aws_endpoint_url: str | None = Field(default=None, repr=False)
    aws_region: str | None = None
    aws_access_key_id: str | None = Field(default=None, repr=False)
    aws_secret_access_key: str | None = Field(default=None, repr=False)
    database_url: DatabaseUrl | None = Field(default=None, repr=False)
    redis_url: RedisUrl | None = Field(default=None, repr=False)
    server_binaries: Literal["auto", "download"] = "auto"
    server_cache_dir: Folder | None = None
    model_dir: Folder = Field(
        default_factory=lambda: platformdirs.user_cache_path("framecrawl") / "models"
    )

    num_videos: Count | None = None
    num_parallel_downloads: Count = 3
    max_concurrent_platforms: Count | None = None
    max_concurrent_ytdlp: Count = 10
    crawl_max_jobs: Count = 1
    extract_max_jobs: Count = 1
    index_max_jobs: Count = 1
    index_stills: bool = False

    crawl_delay_min_s: Seconds = 0.5
    crawl_delay_max_s: Seconds = 1.5
    crawl_contact: Annotated[str, AfterValidator(_email_or_url)] | None = None
    max_wait_s: Seconds = 3600
    download_tries: Count = 3
    retry_backoff_s: Seconds = 1.0
    pause_s: Seconds = 30
    stall_timeout_s: Annotated[Seconds, Field(gt=0)] = 20
    download_timeout_s: Annotated[Seconds, Field(gt=0)] = 3600
    extract_timeout_s: Annotated[Seconds, Field(gt=0)] = 3600
    max_download_mb: Annotated[float, Field(gt=0, le=1e9)] = 4096
    min_free_disk_mb: Annotated[float, Field(ge=0, le=1e12)] = 500
    allow_private_hosts: str = ""
    crawl_proxy: ProxyUrl | None = Field(default=None, repr=False)
    cookies_file: File | None = None
    per_platform: dict[str, PlatformSettings] = Field(default={}, repr=False)

    peertube_url: SiteUrl = "https://sepiasearch.org"
    searxng_url: SiteUrl | None = None
    youtube_api_key: Secret | None = Field(default=None, repr=False)
    tiktok_client_key: Secret | None = Field(default=None, repr=False)
    tiktok_client_secret: Secret | None = Field(default=None, repr=False)
    instagram_access_token: Secret | None = Field(default=None, repr=False)
    instagram_user_id: Annotated[str, Field(pattern=r"^[0-9]+$")] | None = None
    vimeo_access_token: Secret | None = Field(default=None, repr=False)

    api_token: Secret | None = Field(default=None, repr=False)
    api_source_dirs: str = ""
    max_upload_mb: Annotated[float, Field(gt=0, le=1e9)] = 4096

    webhook_secret: SigningSecret | None = Field(default=None, repr=False)
    request_stream: StreamName | None = None
    event_stream: StreamName | None = None
    event_stream_length: Annotated[int, Field(ge=1, le=1_000_000_000)] = 100_000

    log_level: Literal["DEBUG", "INFO", "WARN", "ERROR"] = "INFO"

    @field_validator("allow_private_hosts")
    @classmethod
    def _hosts_or_networks(cls, entries: str) -> str:
        for entry in filter(None, map(str.strip, entries.split(","))):
            if not re.fullmatch(r"[\w.-]+", entry):
                try:
                    ipaddress.ip_network(entry.strip("[]"), strict=False)
                except ValueError:
                    raise ValueError(
                        f"should list hosts or CIDRs, without scheme or port, not {entry!r}"
                    ) from None
        return entries

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_spelling(cls, level: object) -> str:
        return str(level).strip().upper().replace("WARNING", "WARN")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        both_given = {"crawl_delay_min_s", "crawl_delay_max_s"} <= self.model_fields_set
        if both_given and self.crawl_delay_min_s > self.crawl_delay_max_s:
            raise ValueError("keep CRAWL_DELAY_MIN_S at or below CRAWL_DELAY_MAX_S")
        for first, second in _PAIRS:
            if (getattr(self, first) is None) != (getattr(self, second) is None):
                raise ValueError(f"set both {first.upper()} and {second.upper()}, or neither")
        for name in ("request_stream", "event_stream"):
            if getattr(self, name) and not self.redis_url:
                raise ValueError(
                    f"{name.upper()} needs REDIS_URL, since the embedded queue is private and "
                    "saves nothing; give the address of your own Redis or Valkey"
                )
        if self.request_stream and self.request_stream == self.event_stream:
            raise ValueError("give REQUEST_STREAM and EVENT_STREAM different names")
        return self

    def on(self, platform: str) -> PlatformSettings:
        """A platform's own settings, with the general cookies and proxy where it has none."""
        general = {"cookies_file": self.cookies_file, "proxy": self.crawl_proxy}
        own = self.per_platform.get(platform, PlatformSettings())
        return own.model_copy(update=general | own.model_dump(exclude_none=True))

    @property
    def secrets(self) -> list[str]:
        """The credentials, which a site may repeat in its error messages."""
        fields = type(self).model_fields
        hidden = (getattr(self, name) for name in fields if not fields[name].repr)
        return [value for value in hidden if isinstance(value, str) and "://" not in value]

    @property
    def source_dirs(self) -> list[Path]:
        names = filter(None, map(str.strip, self.api_source_dirs.split(",")))
        return [Path(name).expanduser().absolute() for name in names]

    @property
    def crawl_delay_s(self) -> tuple[float, float]:
        """The bounds of the gap; a bound left at its default yields to the one that was set."""
        low, high = self.crawl_delay_min_s, self.crawl_delay_max_s
        if "crawl_delay_min_s" in self.model_fields_set:
            return low, max(low, high)
        return min(low, high), high

    def for_workers(self, activities: Container[str]) -> dict[str, str]:
        """The settings that change what a worker does, in a form that is safe to store."""
        names = {"data_dir", "video_dir", "storage_url", "min_free_disk_mb", "log_level"}
        decoding = {"extract_max_jobs", "extract_timeout_s"}
        encoding = {"index_max_jobs", "model_dir"}
        if "downloading" in activities:
            shown = {name for name, field in type(self).model_fields.items() if field.repr}
            names |= shown - decoding - encoding - _SERVERS - _SUBMITTERS - _STREAMS
        if "decoding" in activities:
            names |= decoding
        if "encoding" in activities:
            names |= encoding
        values = {name.upper(): getattr(self, name) for name in sorted(names)}
        return {name: "" if value is None else redact(str(value)) for name, value in values.items()}

    def as_environment(self) -> dict[str, str]:
        """The variables that give a worker these same settings."""
        chosen = self.model_dump(exclude_unset=True, exclude_none=True, exclude=_SERVERS)
        if self.request_stream:  # a worker starts in another folder, and would split at a comma
            folders = (str(folder) for folder in self.source_dirs)
            chosen["api_source_dirs"] = ",".join(name for name in folders if "," not in name)
        for platform, own in chosen.pop("per_platform", {}).items():
            chosen |= {f"per_platform__{platform}__{name}": value for name, value in own.items()}
        return {k.upper(): str(v) for k, v in (chosen | {"data_dir": self.data_dir}).items()}


def load_settings(**overrides: Any) -> Settings:
    """Read the settings, or raise `InvalidInputError` naming the one that is wrong."""
    try:
        return Settings(**overrides)
    except ValidationError as error:
        name, complaint = first_problem(error)
        subject = (
            f"Invalid setting {name.upper().replace('.', '__')}" if name else "Invalid settings"
        )
        raise InvalidInputError(f"{subject}: {complaint}.") from None
    except SettingsError:
        raise InvalidInputError(
            "Invalid setting PER_PLATFORM: write it like PER_PLATFORM__YOUTUBE__PROXY=…"
        ) from None
    except UnicodeDecodeError:
        raise InvalidInputError(".env is not UTF-8; save the file as UTF-8.") from None
    except OSError as error:
        raise InvalidInputError(f"Cannot reach .env or a setting's folder: {error}.") from None
