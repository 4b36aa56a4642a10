; Learner.exe: opens the window with no console, from wherever the folder is.
!include common.nsh
Icon "${BUNDLE}/Learner.ico"
SilentInstall silent

Section
  !insertmacro RefuseOldWindows
  ${GetParameters} $0
  ClearErrors
  Exec '"$EXEDIR\runtime\pythonw.exe" ${PYTHON_ARGUMENTS} $0'
  ${If} ${Errors}
    MessageBox MB_ICONSTOP "Extract the whole zip file first, and keep Learner.exe in its folder.$\n$\n\
      请先解压整个 zip 文件，并将 Learner.exe 保留在其文件夹中。"
    SetErrorLevel 2
  ${EndIf}
SectionEnd
