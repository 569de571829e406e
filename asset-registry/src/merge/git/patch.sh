# Prints the patch for one file, from the arguments that git gives a diff driver:
# NAME OLD OLD_ID OLD_MODE NEW NEW_ID NEW_MODE [NEW_NAME HEADER]
# It is a script, because git's settings must hold it for when the program has gone.

blob() {
    case $2 in
        .) git hash-object -w --stdin </dev/null ;;
        *[!0]*) echo "$2" ;;
        *) git hash-object -w -- "$1" ;;
    esac
}
quoted() {
    case $1 in
        *[\"\\[:cntrl:]]*)
            printf '"'
            printf '\\%s' $(printf %s "$1" | od -An -v -to1)
            printf '"' ;;
        *) printf %s "$1" ;;
    esac
}
# OLD_ID OLD_MODE NEW_ID NEW_MODE, where the mode of no file is a dot.
one_patch() {
    from=$a to=$b ids=$1..$3 none=$(echo "$1" | tr 1-9a-f 0)
    printf 'diff --git %s %s\n' "$a" "$b"
    if [ "$2" = . ]; then
        echo "new file mode $4"
        from=/dev/null ids=$none..$3
    elif [ "$4" = . ]; then
        echo "deleted file mode $2"
        to=/dev/null ids=$1..$none
    elif [ "$2" != "$4" ]; then
        printf 'old mode %s\nnew mode %s\n' "$2" "$4"
    else
        ids="$ids $2"
    fi
    printf %s "$header" | sed '/^index /d'
    [ "$1" = "$3" ] && return
    echo "index $ids"
    body=$(git -c diff.suppressBlankEmpty=false diff --no-ext-diff --no-textconv --no-color --binary "$1" "$3") || exit
    body=$(printf '%s\n' "$body" | LC_ALL=C sed '1,/^index /d')
    case $body in
        ---*)
            printf '%s %s\t\n' --- "$from" +++ "$to"
            printf '%s\n' "$body" | LC_ALL=C sed 1,2d ;;
        *) printf '%s\n\n' "$body" ;;
    esac
}
if [ $# = 1 ]; then
    printf '* Unmerged path %s\n' "$1"
    exit
fi
old=$(blob "$2" "$3") && new=$(blob "$5" "$6") || exit
a=$(quoted "a/$1") b=$(quoted "b/${8:-$1}") header=$9
case $4-$7 in
    100???-120000 | 120000-100???)
        # A patch cannot turn a file into a link, so one goes and the other comes.
        empty=$(blob . .) || exit
        one_patch "$old" "$4" "$empty" .
        one_patch "$empty" . "$new" "$7" ;;
    *) [ "$old $4 $1" = "$new $7 ${8:-$1}" ] || one_patch "$old" "$4" "$new" "$7" ;;
esac
