; A cast between named spaces goes through generic, and null stays null.
; RUN: check_pass legalise-spaces %s
target triple = "spir64-unknown-unknown"

; CHECK: = addrspacecast {{.*}} %shared to {{.*}}addrspace(4)
; CHECK-NEXT: %moved = addrspacecast {{.*}}addrspace(4){{.*}} to {{.*}}addrspace(1)
; CHECK-NEXT: icmp eq {{.*}} %moved, null
define spir_func i1 @f(i32 addrspace(3)* %shared) {
  %moved = addrspacecast i32 addrspace(3)* %shared to i32 addrspace(1)*
  %same = icmp eq i32 addrspace(1)* %moved, addrspacecast (i32 addrspace(3)* null to i32 addrspace(1)*)
  ret i1 %same
}
