# VSK_SONAME(MACRO, PACKAGE, NAME)
# Defines MACRO as the name under which dlopen finds the library libNAME of a pkg-config PACKAGE.
AC_DEFUN([VSK_SONAME], [
    AC_MSG_CHECKING([for the soname of lib$3])
    vsk_soname=$(objdump -p "$(pkg-config --variable=libdir $2)/lib$3.so" 2>/dev/null |
                 sed -n 's/^ *SONAME *//p')
    : "${vsk_soname:=lib$3$(eval echo "$shrext_cmds")}"
    AC_MSG_RESULT([$vsk_soname])
    AC_DEFINE_UNQUOTED([$1], ["$vsk_soname"], [The run-time name of lib$3.])
])
