# shellcheck shell=bash
# Bash completion for clrewrite. The words come from its help, so they are never out of date.

# Prints the lines under a heading of the help: _clrewrite_section HEADING [COMMAND]
_clrewrite_section() {
    "${COMP_WORDS[0]}" help "${@:2}" 2>/dev/null | sed -n "/^$1/,/^\$/{/^ /s/(.*)//;/^ /p}"
}

_clrewrite() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    local commands command=rewrite words='' head=''
    commands=$(_clrewrite_section 'Other commands' | awk '{ print $1 }')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi
    # Bash splits --format=json into three words.
    if [[ $word == = ]]; then
        word=''
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    case $option in
    --enable | --disable)
        words="all $(_clrewrite_section Passes) $(_clrewrite_section Rules)"
        head=${word%"${word##*,}"}
        ;;
    --format) words=$(_clrewrite_section Formats "$command") ;;
    --emit) words='cl c' ;;
    --widen) words='auto all' ;;
    --dump) words='tree accesses plan' ;;
    --device) words='gpu cpu' ;;
    *)
        if [[ $word == -* ]]; then
            words=$(_clrewrite_section Options "$command" | sed -E 's/^ *(-., )?([^ =]*=?).*/\2/')
        elif ((COMP_CWORD == 1)); then
            words=$commands
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -P "$head" -W "$words" -- "${word#"$head"}")
}

complete -o default -F _clrewrite clrewrite
