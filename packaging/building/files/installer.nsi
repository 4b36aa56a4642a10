; Installs for the current user. /S is silent, and /D=FOLDER, last and unquoted, chooses the folder.
SetCompressor ${COMPRESSOR}
!include common.nsh
!include MUI2.nsh

!define REGISTRATION "Software\Microsoft\Windows\CurrentVersion\Uninstall\Learner"
!define MAX_PATH 259

InstallDir "$LOCALAPPDATA\Programs\Learner"
InstallDirRegKey HKCU "${REGISTRATION}" "InstallLocation"
BrandingText "Learner ${VERSION}"
; Skipping a file that cannot be written would leave a broken installation that looks whole.
AllowSkipFiles off

!define MUI_ICON "${BUNDLE}/Learner.ico"
!define MUI_UNICON "${BUNDLE}/Learner.ico"
!define MUI_LANGDLL_ALLLANGUAGES
!define MUI_LANGDLL_WINDOWTITLE "Learner"
!define MUI_LANGDLL_INFO "Choose a language. 请选择语言。"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Learner.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!insertmacro MUI_RESERVEFILE_LANGDLL

!macro Text id english chinese
  LangString ${id} ${LANG_ENGLISH} "${english}"
  LangString ${id} ${LANG_SIMPCHINESE} "${chinese}"
!macroend
!insertmacro Text Running "Learner is running. Close it, then try again." "Learner 正在运行。请将其关闭后重试。"
!insertmacro Text LongPath "The folder's path is too long. Choose a shorter one." "文件夹路径过长。请选择较短的路径。"
!insertmacro Text Session "Learner session" "Learner 会话"
!insertmacro Text Model "Learner model" "Learner 模型"

!macro Refuse text
  MessageBox MB_ICONSTOP "${text}" /SD IDOK
  SetErrorLevel 2
  Abort "${text}"
!macroend

; A library that is loaded cannot be opened for writing.
!macro RefuseIfRunning folder
  FindFirst $1 $2 "${folder}\runtime\python3??.dll"
  ${DoWhile} $2 != ""
    ClearErrors
    FileOpen $3 "${folder}\runtime\$2" a
    ${If} ${Errors}
      !insertmacro Refuse "$(Running)"
    ${EndIf}
    FileClose $3
    FindNext $1 $2
  ${Loop}
  FindClose $1
!macroend

!macro Associate suffix type description
  WriteRegStr HKCU "Software\Classes\${suffix}" "" "${type}"
  WriteRegStr HKCU "Software\Classes\${type}" "" "${description}"
  WriteRegStr HKCU "Software\Classes\${type}\DefaultIcon" "" "$INSTDIR\Learner.ico"
  WriteRegStr HKCU "Software\Classes\${type}\shell\open\command" "" '"$INSTDIR\Learner.exe" "%1"'
!macroend

!macro Dissociate suffix type
  DeleteRegKey HKCU "Software\Classes\${type}"
  ReadRegStr $0 HKCU "Software\Classes\${suffix}" ""
  ${If} $0 == "${type}"
    DeleteRegValue HKCU "Software\Classes\${suffix}" ""
    DeleteRegKey /ifempty HKCU "Software\Classes\${suffix}"
  ${EndIf}
!macroend

Function .onInit
  !insertmacro RefuseOldWindows
  !insertmacro MUI_LANGDLL_DISPLAY
FunctionEnd

Section
  StrLen $0 "$INSTDIR\"
  IntOp $0 $0 + ${LONGEST_PATH}
  ${If} $0 > ${MAX_PATH}
    !insertmacro Refuse "$(LongPath)"
  ${EndIf}
  !insertmacro RefuseIfRunning $INSTDIR

  ; Only the installed version knows which files are its own.
  ReadRegStr $0 HKCU "${REGISTRATION}" "InstallLocation"
  ${If} $0 != ""
  ${AndIf} ${FileExists} "$0\Uninstall.exe"
    !insertmacro RefuseIfRunning $0
    ExecWait '"$0\Uninstall.exe" /S _?=$0'
    Delete "$0\Uninstall.exe"
    RMDir $0
  ${EndIf}

  ; Registered first, so that an installation that is cut short can be removed.
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  WriteRegStr HKCU "${REGISTRATION}" "DisplayName" "Learner"
  WriteRegStr HKCU "${REGISTRATION}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${REGISTRATION}" "DisplayIcon" "$INSTDIR\Learner.ico"
  WriteRegStr HKCU "${REGISTRATION}" "InstallLocation" $INSTDIR
  WriteRegStr HKCU "${REGISTRATION}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${REGISTRATION}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${REGISTRATION}" "EstimatedSize" ${KILOBYTES}
  WriteRegDWORD HKCU "${REGISTRATION}" "NoModify" 1
  WriteRegDWORD HKCU "${REGISTRATION}" "NoRepair" 1
  File /r "${BUNDLE}/*"

  ; The shortcuts start in this folder, so that nobody saves their work among the program's files.
  SetOutPath $DOCUMENTS
  CreateShortcut "$SMPROGRAMS\Learner.lnk" "$INSTDIR\runtime\pythonw.exe" "${PYTHON_ARGUMENTS}" "$INSTDIR\Learner.ico"
  CreateShortcut "$SMPROGRAMS\Learner Command Line.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"'
  !insertmacro Associate ".lsession" "Learner.Session" "$(Session)"
  !insertmacro Associate ".lmodel" "Learner.Model" "$(Model)"
  ${RefreshShellIcons}
SectionEnd

Section Uninstall
  !insertmacro RefuseIfRunning $INSTDIR
  !include "${REMOVALS}"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\Learner.lnk"
  Delete "$SMPROGRAMS\Learner Command Line.lnk"
  !insertmacro Dissociate ".lsession" "Learner.Session"
  !insertmacro Dissociate ".lmodel" "Learner.Model"
  ${RefreshShellIcons}
  DeleteRegKey HKCU "${REGISTRATION}"
SectionEnd
