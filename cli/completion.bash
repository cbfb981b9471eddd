# Bash completion for polytrig. It reads the program's --help, so it knows every option and choice.
_polytrig() {
  local current=$2 previous=$3 command=() help word value
  if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi

  # A help text that lists commands leads on to the help of the one that was typed.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ""; do
    help=$("${1/#\~/$HOME}" "${command[@]}" --help 2>/dev/null) || return
    local words
    words=$(sed -En '/^Options:/q; s/^  ([a-z]+)  .*/\1/p' <<<"$help")
    grep -qxF -- "${word:- }" <<<"$words" || break
    command+=("$word")
  done

  # The help shows an option as "  --unit radians|turns  ..." or as "  -o [ --output ] FILE  ...".
  local options
  options=$(sed -En '/^Options:/,$ {s/^  (-.) \[ (\S+) \]( \S+)?.*/\1\3\n\2\3/p
                                    s/^  (--\S+( \S+)?).*/\1/p}' <<<"$help")
  value=$(awk -v option="$previous" '$1 == option { print $2 }' <<<"$options")
  if [[ $value == *'|'* ]]; then
    words=${value//|/ }
  elif [[ $value ]]; then
    words="" # Bash then offers files.
  elif [[ $current == -* ]]; then
    words=$(cut -d ' ' -f 1 <<<"${options:---help}")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "${current#=}")
}

complete -o default -F _polytrig polytrig
