"""The Settings page: profiles, backups, services and background work."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.settings import save_settings
    from core.store.exported_files import write_export
    from core.store.faults import as_refusal
    from core.upkeep import first_start
    from core.upkeep.auto_sync import keep_prices_fresh, keep_studies_fresh, next_retry, start_fetching
    from core.upkeep.backups import backups_of_deleted_profiles, list_backups
    from core.upkeep.demo import SYMBOL as DEMO_SYMBOL
    from core.upkeep.demo import add_sample_trader, marked_in_the_tour, reset_demo, restart_tour, sample_book
    from core.upkeep.jobs import Job, current_job, start_job
    from core.upkeep.leftovers import repair
    from core.upkeep.profile_changes import delete_profile, new_profile, profile_contents, rename_profile
    from core.upkeep.profiles import last_profile, preference, remember_profile, set_preference
    from core.upkeep.restoring import BackupContents, backup_contents
    from core.upkeep.services import (
        check_hindsight,
        choose_hindsight_model,
        choose_local_hindsight,
        forget_hindsight_model,
        groq_usage,
        hindsight_model,
        keep_services_running,
        local_download,
        local_hindsight,
        outbox_state,
        refresh_summary,
        send_waiting,
        serve_local_hindsight,
    )
else:
    __getattr__, __dir__ = lazy.exports(__name__)
