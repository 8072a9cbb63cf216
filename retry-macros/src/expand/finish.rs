//! `on_finish` and `recover`.

use proc_macro2::TokenStream;
use retry_runtime::__language::Control;

use super::Expansion;
use crate::options::Callback;

impl Expansion<'_> {
    /// The value of the call, from that of the `retry_loop`.
    pub(super) fn finish(&self, retry_loop: TokenStream) -> TokenStream {
        let private = &self.private;
        let finished = match &self.options.on_finish {
            Some(hook) => {
                let event = code!(#private::finish_event(&__outcome, __call.end()));
                let call = self.invoke_for(&code!(()), hook, &[event]);
                code!({ let __outcome = #retry_loop; let () = #call; __outcome })
            }
            None => retry_loop,
        };
        let Some(recover) = &self.options.recover else { return finished };
        let arguments = [code!(__error), code!(#private::recover_event(__call.end()))];
        let arguments = &arguments[..recover.parameter_count()];
        let recovered = match recover {
            Callback::Async { parameters, body, .. } => {
                self.inline_async(parameters, body, arguments, Some(self.fix_type()), |future| {
                    future
                })
            }
            _ => self.invoke_for(&self.target.output.written, recover, arguments),
        };
        let error = self.fallible(Control::Recover, &code!(into_error(__outcome)));
        code! {
            let __outcome = #finished;
            match #error {
                ::core::result::Result::Err(__success) => __success,
                ::core::result::Result::Ok(__error) => #recovered,
            }
        }
    }
}
