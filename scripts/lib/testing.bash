#!/usr/bin/env bash
# What the test scripts share.

# shellcheck source=scripts/lib/require-bash.bash
source "${BASH_SOURCE[0]%/*}/require-bash.bash"

# OEIS A000170.
# shellcheck disable=SC2034 # the tests use it
readonly queens_18=666090624

fail() {
    echo "${0##*/}: FAILED: $*" >&2
    exit 1
}

# same WHAT EXPECTED FOUND
same() {
    [[ $2 == "$3" ]] || fail "$1: expected '$2', found '$3'"
    echo "ok: $1"
}

# ends_with STATUS WHAT COMMAND...: the command must also leave standard output empty.
ends_with() {
    local output status=0
    output=$("${@:3}") || status=$?
    same "$2" "status $1, output ''" "status $status, output '$output'"
}

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 120))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "gave up waiting for $1"
        sleep 0.1
    done
}

# Sets EVERYWAY to the command under test, unless the caller has.
find_everyway() {
    if [[ -z ${EVERYWAY-} ]]; then
        (cd "$1/.." && cargo build --release --locked)
        EVERYWAY=$(cd "$1/.." && realpath "${CARGO_TARGET_DIR:-target}/release/everyway")
    fi
    EVERYWAY=$(realpath "$EVERYWAY")
    export EVERYWAY
}

# commit_copy FOLDER: makes a repository there of the files here that git tracks or would add.
commit_copy() {
    mkdir "$1"
    git ls-files -z --cached --others --exclude-standard |
        tar -c --null --ignore-failed-read -T - | tar -x -C "$1"
    git -C "$1" init -q
    git -C "$1" add -A
    git -C "$1" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test
}

# enter_awkward_directory PARENT: its name holds all that a shell, Slurm or GNU parallel might expand.
# ./everyway there runs the real command, notes each shard in `started`, and first runs the file
# fault-I, if there is one, for shard I.
enter_awkward_directory() {
    local name="$1/it's \"a\" \$(run) {} ::: %j *; é"
    mkdir "$name"
    cd "$name" || exit
    cat >everyway <<'END'
#!/usr/bin/env bash
if [[ $* =~ --shard\ ([0-9]+)/ ]]; then
    shard=${BASH_REMATCH[1]}
    echo "$shard" >>started
    [[ ! -f fault-$shard ]] || source "./fault-$shard"
fi
exec "$EVERYWAY" "$@"
END
    chmod +x everyway
}

# kill_once SHARD THEN: its first run gets SIGKILL once it has a checkpoint, and THEN is run. The
# slowest kernel makes sure that it is still counting.
kill_once() {
    cat - <(echo "$2") >"fault-$1" <<'END'
rm "fault-$shard"
"$EVERYWAY" "$@" --isa portable &
until [[ -s ${*: -1} ]] || ! kill -0 $!; do sleep 0.005; done
kill -KILL $!
wait $!
echo $? >killed
END
}

# starts_of SHARD
starts_of() {
    grep -cx "$1" started || true
}

# Shard 1 is left out, since the scripts try it before every run.
shards_started() {
    grep -vx 1 started | sort -n | paste -sd ' '
}
