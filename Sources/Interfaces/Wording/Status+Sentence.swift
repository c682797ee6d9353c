import Onboarding

extension Session.Status {
  package var sentence: Sentence {
    switch self {
    case .inProgress: Sentence(fr: "En cours", ar: "قيد الإنجاز", en: "In progress")
    case .submitted: Sentence(fr: "Déposé", ar: "مودَع", en: "Submitted")
    case .inReview: Sentence(fr: "En examen", ar: "قيد الدراسة", en: "In review")
    case .needsResubmission: Sentence(fr: "À compléter", ar: "في انتظار الاستكمال", en: "To be completed")
    case .approved: Sentence(fr: "Accepté", ar: "مقبول", en: "Approved")
    case .rejected: Sentence(fr: "Refusé", ar: "مرفوض", en: "Rejected")
    case .cancelled: Sentence(fr: "Annulé", ar: "ملغى", en: "Cancelled")
    case .expired: Sentence(fr: "Expiré", ar: "منتهي الصلاحية", en: "Expired")
    case .erased: Sentence(fr: "Effacé", ar: "ممحو", en: "Erased")
    }
  }
}
