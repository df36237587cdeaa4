"""Why a false step is false: repairs and missing conditions."""
