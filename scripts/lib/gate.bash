#!/usr/bin/env bash
# Runs on the machine of run-parallel at the start of each try of each job, before anything is sent: it is
# the BASH_ENV of the shell that GNU parallel starts. All that GNU parallel itself can test of a job is
# settled too early, when the job is first read.
# shellcheck disable=SC2154,SC2317 # the settings have dir, shards and program, and traps call the function

# A host that does not answer is left alone for so many seconds, or it would fail the whole queue at once.
readonly gate_pause=10

gate_leave() {
    local status=$?
    : >"$EVERYWAY_DEAL/ended"
    ((status != 255)) || [[ -n ${gate_stopped-} ]] || sleep "$gate_pause"
    exit "$status"
}

# Ends the job if its shard is finished. Otherwise the job's checkpoint goes on from the fullest there is.
gate_enter() {
    local name shard file fullest='' size most=0 files=() dir shards program
    # shellcheck source=/dev/null
    source "$EVERYWAY_DEAL/settings"
    name=$(sed -n "${PARALLEL_SEQ}{p;q;}" "$EVERYWAY_DEAL/jobs")
    shard=${name%.*}
    [[ $name == "$shard" ]] || : >"$EVERYWAY_DEAL/again"
    for file in "$dir/shards/$shard"{,.2,.3,.4}; do
        [[ -s $file ]] || continue
        files+=("$file") size=$(wc -c <"$file")
        ((size <= most)) || fullest=$file most=$size
    done
    [[ -n $fullest ]] || return 0
    if file=$("$program" status "${files[@]}" --missing --shard "$shard/$shards" 2>/dev/null); then
        [[ -n $file ]] || exit 0
    fi
    [[ -s $dir/shards/$name ]] || cp "$fullest" "$dir/shards/$name"
    if [[ -d $EVERYWAY_DEAL/kit ]]; then
        cp "$dir/shards/$name" "$EVERYWAY_DEAL/$name" && mv "$EVERYWAY_DEAL/$name" "$EVERYWAY_DEAL/kit/begun/"
    fi
}

export BASH_ENV=$EVERYWAY_BASH_ENV
# GNU parallel starts other shells too.
if [[ ${PARALLEL_PID-} == "$EVERYWAY_RUNNER" ]]; then
    # After a signal the job goes on, to bring its checkpoint back.
    trap 'gate_stopped=1' TERM
    gate_enter
    trap gate_leave EXIT
    [[ -z ${gate_stopped-} ]] || exit 143
fi
