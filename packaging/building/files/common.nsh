; What the installer and the launcher share.
Target amd64-unicode
Name "Learner"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 "ProductName" "Learner"
VIAddVersionKey /LANG=0 "FileDescription" "Learner"
VIAddVersionKey /LANG=0 "FileVersion" "${VERSION}"
VIAddVersionKey /LANG=0 "LegalCopyright" "The authors of Learner"

!include FileFunc.nsh
!include LogicLib.nsh
!include WinVer.nsh

; Qt does not load before Windows 10 version 1809, which is build 17763.
!macro RefuseOldWindows
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${AtLeastBuild} 17763
    MessageBox MB_ICONSTOP "Learner needs Windows 10 version 1809 or later. Update Windows first.$\n$\n\
      Learner 需要 Windows 10 1809 或更高版本。请先更新 Windows。" /SD IDOK
    SetErrorLevel 2
    Quit
  ${EndIf}
!macroend

!define PYTHON_ARGUMENTS "-I -m learnerapp"
