#!/usr/bin/env bash
# What run-slurm and run-parallel share: the directory of a run, and which of its shards are left.

# shellcheck source=scripts/lib/require-bash.bash
source "${BASH_SOURCE[0]%/*}/require-bash.bash"
# shellcheck source=scripts/lib/trial.bash
source "${BASH_SOURCE[0]%/*}/trial.bash"

# Each shard is a file in one directory, and a job that a scheduler keeps track of.
readonly most_shards=100000

refuse() {
    echo "${0##*/}: $*" >&2
    exit 2
}

note() {
    echo "${0##*/}: $*" >&2
}

# read_arguments [OPTION]... DIR SHARDS PROGRAM ARGUMENT...: sets options, dir, shards and count.
read_arguments() {
    options=()
    while [[ ${1-} == -* ]]; do
        case $1 in
        -h | --help) usage && exit ;;
        --) shift && break ;;
        --*) options+=("$1") && shift ;;
        *) refuse "write $1 in its long form, as --name=value" ;;
        esac
    done
    if (($# < 4)) || [[ -z $1 ]]; then
        usage >&2
        exit 2
    fi
    dir=$1 shards=$2
    if [[ ! $shards =~ ^[1-9][0-9]{0,5}$ ]] || ((shards > most_shards)); then
        refuse "SHARDS is '$shards', not a number from 1 to $most_shards (write options as --name=value)"
    fi

    # Tasks run elsewhere, with another PATH.
    local program
    program=$(type -P -- "$3") || refuse "cannot find the program '$3'; give the path of everyway"
    [[ $program == /* ]] || program=$PWD/$program
    [[ $dir == /* ]] || dir=$PWD/$dir
    # To rsync, /./ says where a relative path begins.
    while [[ $dir == */./* || $dir == */. ]]; do
        dir=${dir%/.} dir=${dir//\/.\//\/}
    done
    count=("$program" "${@:4}")
}

# write_script NAME: makes a script in the run's directory from standard input. The rename keeps a
# task that is reading the old one safe.
write_script() {
    { echo '#!/usr/bin/env bash' && cat; } >"$dir/$1.new"
    chmod +x "$dir/$1.new"
    mv "$dir/$1.new" "$dir/$1"
}

# Users' text reaches tasks only through these two scripts, where it is quoted. So neither Slurm nor
# GNU parallel, which gives meaning to {} and :::, ever reads it.
write_scripts() {
    write_script count-shard <<END
# count-shard I[.K]: counts shard I into the checkpoint of that name, or goes on from it.
cd ${PWD@Q} || exit 3
exec ${count[*]@Q} --shard "\${1%.*}/$shards" --checkpoint ${dir@Q}/shards/"\$1" </dev/null
END
    write_script merge <<END
# Prints the total and keeps it in the file result, but only if every piece is saved.
set -e
total=\$(${count[0]@Q} merge ${dir@Q}/shards)
echo "\$total" >${dir@Q}/result.new
mv ${dir@Q}/result.new ${dir@Q}/result
echo "\$total"
END
}

print_missing() {
    "${count[0]}" status "$dir/shards" --missing --shard "1-$shards/$shards"
}

# Sets `saved` to the shards that have a checkpoint, and `missing` to those that are not finished.
find_missing() {
    local file ranges range shard status=0
    saved=() missing=()
    for file in "$dir"/shards/*; do
        # An empty file, as a crash may leave, names no problem; its shard starts afresh.
        if [[ ${file##*/} =~ ^[0-9]+$ && -s $file ]]; then
            saved+=("${file##*/}")
        fi
    done
    ranges=1-$shards
    if ((${#saved[@]} > 0)); then
        ranges=$(print_missing) || status=$?
        ((status == 0)) || refuse "cannot tell what is left in $dir/shards; see the message above"
    fi
    for range in ${ranges//,/ }; do
        for ((shard = ${range%-*}; shard <= ${range#*-}; shard++)); do
            missing+=("$shard")
        done
    done
}

# A problem may have several plans, and a shard that starts later must take that of the others.
pin_plan() {
    local file line pattern='^plan (.*colour-.*) version ([0-9]+) pieces '
    [[ " ${count[*]:1}" != *' --plan'* ]] || return 0
    for file in "${saved[@]}" 1; do
        if line=$(grep -as -m 1 '^plan ' "$dir/shards/$file"); then
            [[ ! $line =~ $pattern ]] || count+=("--plan=${BASH_REMATCH[1]}.v${BASH_REMATCH[2]}")
            case "${line#plan } ${count[*]:1}" in
            *' --method'*) ;;
            *knight-search* | *graph-search*) count+=(--method=search) ;;
            *knight-slices* | *graph-slices*) count+=(--method=frontier) ;;
            cover-depth*) count+=(--method=dlx) ;;
            cover-memo*) [[ ${count[1]} != cover ]] || count+=(--method=memo) ;;
            esac
            return 0
        fi
    done
}

# The same for the second route, if every saved shard began by it.
pin_route() {
    local starts
    [[ ${#saved[@]} != 0 && " ${count[*]:1} " != *' --second-route '* ]] || return 0
    starts=$(cd "$dir/shards" && grep -ah -m 1 '^start ' "${saved[@]}") || return 0
    grep -Eaqv '^start( [^ ]+){3} second ' <<<"$starts" || count+=(--second-route)
}

# Sets `missing`. If nothing is, prints the total and ends the script.
prepare_run() {
    mkdir -p "$dir/shards" "$dir/logs" || refuse "cannot make the directory $dir"
    find_missing
    try_one_shard
    pin_plan
    pin_route
    write_scripts
    ((${#missing[@]} > 0)) || exec bash "$dir/merge"
    rm -f "$dir/result"
}
