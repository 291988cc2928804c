#!/usr/bin/env bash
# Lets the command refuse a mistyped flag, or the directory of another problem, before any task is
# queued. This machine need not be like those that count, so its memory, CPU and speed have no say.
# shellcheck disable=SC2154 # shards.bash sets count, dir, saved and shards

# More than any host has.
readonly ample_memory=64T

# Sets `neutral` to the command without the flags that suit a machine, and `has_memory` if it has
# --memory, which is the same on every host. `machine` gets all the flags that say how to run.
leave_out_machine() {
    local index words
    neutral=("${count[0]}") machine=() has_memory=''
    for ((index = 1; index < ${#count[@]}; index++)); do
        words=("${count[index]}")
        case ${words[0]} in
        --isa | --threads | -j | --time-limit | --memory | --progress) words+=("${count[++index]-}") ;;
        esac
        case ${words[0]%%=*} in
        --isa | --threads | -j* | --time-limit) machine+=("${words[@]}") ;;
        --memory) has_memory=1 ;&
        --progress | --second-route) machine+=("${words[@]}") ;&
        *) neutral+=("${words[@]}") ;;
        esac
    done
}

is_opened() {
    ! cmp -s "$trial/before" "$trial/$shard"
}

# stop_once_opened PROCESS
stop_once_opened() {
    until is_opened; do
        kill -0 "$1" || return 0
        sleep 0.02
    done
    # Only the work itself shows that --memory is too little.
    local ticks
    for ((ticks = has_memory ? 20 : 0; ticks > 0; ticks--)); do
        kill -0 "$1" || return 0
        sleep 0.05
    done
    kill -TERM "$1"
}

# open_copy [ARGUMENT]...: runs the shard on a copy of its checkpoint, until it has made its plan
# and accepted the file. Sets `status` and `message`.
open_copy() {
    status=0
    cp "$trial/before" "$trial/$shard"
    message=$(
        process=$BASHPID
        stop_once_opened "$process" &>/dev/null &
        # In the foreground, so that Ctrl-C reaches it.
        exec "${neutral[@]}" "$@" --threads 1 --shard "$shard/$shards" --checkpoint "$trial/$shard" \
            2>&1 >/dev/null </dev/null
    ) || status=$?
}

# Whether the trial was stopped, or met a limit of this machine.
is_cut_short() {
    case $status:$message in
    3:*'error: out of memory'* | 3:*'error: cannot start a thread'*) return 0 ;;
    esac
    ((status > 128)) && [[ $(kill -l "$status") =~ ^(TERM|KILL|XCPU)$ ]]
}

# A new run gets the header of its first checkpoint, which names the problem and the plan.
try_one_shard() {
    local shard=${saved[0]:-1} trial=$dir/logs/trial neutral machine has_memory status message
    # This checks the values of the flags that the trial leaves out.
    "${count[@]}" --help >/dev/null </dev/null || refuse "the command is wrong, so nothing was started"
    leave_out_machine
    rm -rf "$trial"
    mkdir "$trial" || refuse "cannot make the directory $trial"
    : >"$trial/before"
    ((${#saved[@]} == 0)) || cp "$dir/shards/$shard" "$trial/before"

    if [[ -n $has_memory ]]; then
        open_copy
    elif [[ ${count[1]} == knight ]]; then
        # A knight short of memory takes the search only if that is short, which suits every host.
        open_copy
        ((status == 0)) || is_opened || open_copy --memory "$ample_memory"
    else
        open_copy --memory "$ample_memory"
    fi

    if ((status != 0)) && ! is_cut_short; then
        grep -v '^note: finished pieces' <<<"${message//"$trial"/"$dir/shards"}" >&2 || true
        rm -rf "$trial"
        refuse "a trial of shard $shard failed, so nothing was started"
    elif ((status != 0)) && ! is_opened; then
        note "this machine's limits ended the trial early, so the tasks will check the command"
    elif ((${#saved[@]} == 0)); then
        sed '/^start /,$d' "$trial/$shard" >"$trial/header"
        mv "$trial/header" "$dir/shards/$shard"
    fi
    rm -rf "$trial"
}
