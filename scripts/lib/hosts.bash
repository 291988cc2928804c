#!/usr/bin/env bash
# What run-parallel needs for other hosts: whether they share its disk, and what is sent if they do not.
# shellcheck disable=SC2034,SC2154 # it shares its variables with shards.bash and run-parallel

# Sets `hosts` to none, local, shared or apart, by those that answer.
ask_hosts() {
    local token answers bare
    token=$(mktemp "$dir/logs/token-XXXXXX") || refuse "cannot write in $dir/logs"
    # shellcheck disable=SC2016 # each host expands these
    answers=$(EVERYWAY_TOKEN=$token EVERYWAY_HERE=$PWD EVERYWAY_PROGRAM=${count[0]} \
        parallel "${options[@]}" --nonall --tag --jobs=0 --retries=1 --timeout=60 \
        --env=EVERYWAY_TOKEN,EVERYWAY_HERE,EVERYWAY_PROGRAM \
        'test -e "$EVERYWAY_TOKEN" -a -d "$EVERYWAY_HERE" -a -x "$EVERYWAY_PROGRAM" && echo sees || echo apart;' \
        'command -v rsync >/dev/null || echo bare' </dev/null) || true
    rm -f "$token"
    # The name of this machine is a colon.
    if ! grep -q $'\t\\(sees\\|apart\\)$' <<<"$answers"; then
        hosts=none
    elif ! answers=$(grep -v $'^\\([0-9]*/\\)\\{0,1\\}:\t' <<<"$answers"); then
        hosts=local
    elif [[ -n $is_apart ]] || grep -q $'\tapart$' <<<"$answers"; then
        hosts=apart
        bare=$(sed -n $'s/\tbare$//p' <<<"$answers" | paste -sd ' ' -)
        command -v rsync >/dev/null || bare="this machine${bare:+ and $bare}"
        [[ -z $bare ]] || refuse "the hosts share no disk, so files go by rsync; install it on $bare"
    else
        hosts=shared
    fi
}

# Makes the directory that goes with each shard to its host: the program, the problem, a script, and in
# `begun` the checkpoints to go on from.
pack_kit() {
    local option file neutral machine has_memory
    for option in "${options[@]}"; do
        [[ ! $option =~ ^--(wd|work-?dir)= ]] || refuse "leave out $option; each shard gets a directory of its own"
    done
    file=$dir/shards/${saved[0]:-1}
    [[ -s $file ]] || refuse "the hosts need the plan, which this machine could not make; run on a larger one"
    mkdir -p "$deal/kit/begun"
    cp "${count[0]}" "$deal/kit/everyway"
    sed '/^shard /q' "$file" >"$deal/kit/problem"
    leave_out_machine
    cat >"$deal/kit/count-shard" <<END
# A host of another kind cannot run the program that was sent, but may have its own.
program=kit/everyway
\$program --version >/dev/null 2>&1 || program=everyway
mkdir -p shards
[[ ! -e kit/begun/\$1 ]] || cp "kit/begun/\$1" shards/
exec \$program finish kit/problem ${machine[*]@Q} --shard "\${1%.*}/$shards" --checkpoint "shards/\$1" </dev/null
END
}
