//! What one call, operator or macro does to the outside places in it.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{BinOp, Expr, ExprCall, ExprMethodCall, Macro, Token, UnOp};

use super::{Role, Value, Walk};
use crate::state::{Access, Change, Effect, Place, Route, names, syntax};
use crate::syntax::expr::{last_name, ungroup};
use crate::syntax::tokens::{list, starts_uppercase};
use crate::target::{Binding, RefKind};

impl<'a> Walk<'a, '_> {
    pub(super) fn operation(&mut self, expr: &'a Expr, role: Role) -> Value<'a> {
        match expr {
            Expr::Path(path) => {
                let variable = path.path.get_ident().filter(|name| self.is_outside(name));
                return variable.map_or(Value::Other, |name| {
                    let place = Place::whole(name);
                    Value::Place(Access { place, route: Route::Fields, expr: Some(expr) })
                });
            }
            Expr::Field(field) => match self.value(&field.base, Role::Operand) {
                Value::Place(Access { place, route, .. }) => {
                    let place = place.field(&field.member);
                    return Value::Place(Access { place, route, expr: Some(expr) });
                }
                other => self.consume(other),
            },
            Expr::Try(syn::ExprTry { expr: inner, .. })
            | Expr::Await(syn::ExprAwait { base: inner, .. }) => {
                let value = self.value(inner, Role::Operand);
                self.can_fail(expr);
                return value.by(Route::Borrow, expr);
            }
            Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. })
            | Expr::Reference(syn::ExprReference { mutability: None, expr: inner, .. }) => {
                return self.value(inner, Role::Operand).by(Route::Borrow, expr);
            }
            Expr::Reference(_) => return self.lend(expr, Effect::Lends),
            Expr::Index(element) => {
                let whole = self.value(&element.expr, Role::Operand);
                self.expr(&element.index, Role::Operand);
                // A slice can neither grow nor shrink.
                if !matches!(*element.index, Expr::Range(_)) {
                    return whole.by(Route::Borrow, expr);
                }
                self.consume(whole);
            }
            Expr::MethodCall(call) => return self.method_call(expr, call, role),
            Expr::Call(call) => return self.call(call),
            Expr::Macro(call) => self.macro_call(&call.mac),
            Expr::Assign(assignment) => self.assign(expr, &assignment.left, &assignment.right),
            Expr::Binary(binary) => self.binary(expr, &binary.left, binary.op, &binary.right),
            Expr::Let(_) => {
                let (tested, _) = self.condition(expr);
                self.consume(tested);
            }
            Expr::Struct(record) => {
                for field in &record.fields {
                    self.if_compiled(field, |walk| walk.hand_over(&field.expr, Effect::Lends));
                }
                record.rest.iter().for_each(|rest| self.expr(rest, Role::Operand));
            }
            Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
                self.arguments(elems, "");
            }
            Expr::Range(range) => {
                range.start.iter().chain(&range.end).for_each(|end| self.expr(end, Role::Operand));
            }
            Expr::Cast(syn::ExprCast { expr: inner, .. })
            | Expr::Repeat(syn::ExprRepeat { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => self.expr(inner, Role::Operand),
            _ => {}
        }
        Value::Other
    }

    /// Notes that `value` is used in some way that is not looked into.
    pub(super) fn consume(&mut self, value: Value<'a>) {
        match value {
            Value::Place(access) => {
                let place = &access.place;
                let is_variable = place.fields.is_empty() && !place.is_of_self();
                if let Some(binding) =
                    self.binding(place).filter(|it| is_variable && it.may_change())
                {
                    let (is_mutable, place) = (binding.is_mut, place.clone());
                    let whole = Access { place, route: Route::Fields, expr: None };
                    self.flow
                        .change(Change { is_mutable, ..self.change(Effect::Uses, whole, None) });
                }
                self.flow.reads.push(access.place);
            }
            Value::Taken(change) => self.flow.change(change),
            Value::Other => {}
        }
    }

    /// Gives `expr` to other code, which has the `effect` on a place that it gets a `&mut` of.
    fn hand_over(&mut self, expr: &'a Expr, effect: Effect) {
        let value = self.lend(expr, effect);
        self.consume(value);
    }

    /// Like `hand_over`, but leaves the value to be consumed.
    pub(super) fn lend(&mut self, expr: &'a Expr, effect: Effect) -> Value<'a> {
        let (lent, is_borrowed) = without_mut_borrow(expr);
        let value = self.value(lent, Role::Operand);
        let Value::Place(access) = &value else { return value };
        let binding = self.binding(&access.place);
        let may_be_unique = access.route == Route::Fields
            && access.place.fields.is_empty()
            && binding.is_none_or(Binding::may_be_unique);
        if is_borrowed || may_be_unique {
            let is_mutable = is_borrowed || binding.is_some_and(|binding| binding.is_mut);
            let change = self.change(effect, access.clone(), Some(expr));
            self.flow.change(Change { is_mutable, ..change });
        }
        value
    }

    /// The head of a `for` loop. Over a channel, each round receives.
    pub(super) fn iterate(&mut self, expr: &'a Expr) {
        let source = match expr {
            Expr::MethodCall(call) if call.method == "iter" => &call.receiver,
            Expr::Reference(borrow) => &borrow.expr,
            other => other,
        };
        let is_of_channel = |place: &Place| {
            place.fields.is_empty()
                && self.is_outside(&place.variable)
                && self.binding(place).is_some_and(|binding| binding.is_channel)
        };
        match Place::written_as(source).filter(is_of_channel) {
            Some(place) => {
                let access = Access { place, route: Route::Fields, expr: None };
                self.flow.change(self.change(Effect::Receives, access, Some(expr)));
            }
            None => self.hand_over(expr, Effect::Uses),
        }
    }

    fn method_call(&mut self, expr: &'a Expr, call: &'a ExprMethodCall, role: Role) -> Value<'a> {
        let (method, count) = (call.method.to_string(), call.args.len());
        let receiver = match without_mut_borrow(&call.receiver) {
            (_, true) => self.lend(&call.receiver, Effect::Uses),
            (receiver, false) => self.value(receiver, Role::Operand),
        };
        let route = names::route(&method, count);
        let access = match (receiver, route) {
            (Value::Place(access), None) => access,
            (value @ Value::Place(_), Some(route)) => {
                call.args.iter().for_each(|argument| self.expr(argument, Role::Operand));
                return value.by(route, expr);
            }
            (value, _) if names::unwraps(&method) => {
                self.arguments(&call.args, &method);
                return value;
            }
            (value, _) => {
                self.consume(value);
                self.arguments(&call.args, &method);
                return Value::Other;
            }
        };
        self.arguments(&call.args, &method);
        let is_zero = call.args.first().map(|first| first.to_token_stream().to_string() == "0");
        let effect = match names::effect(&method, count) {
            _ if matches!((&*method, is_zero), ("clear", None) | ("truncate", Some(true))) => {
                return self.clear(access, expr);
            }
            _ if names::moves_no_data(&method) => {
                self.flow.reads.push(access.place);
                return Value::Other;
            }
            // With any other argument, it may be a map's.
            _ if method == "remove" && is_zero == Some(true) => Some(Effect::Takes),
            // These take a `&mut` reader by value, and so pass it on.
            _ if matches!(&*method, "lines" | "bytes") && access.place.fields.is_empty() => {
                let change = self.change(Effect::Uses, access.clone(), Some(expr));
                self.flow.change(Change { is_mutable: false, ..change });
                None
            }
            // A method whose result matters sends something, as a client's `push` does.
            Some(Effect::Adds) if role != Role::Dropped => None,
            effect => effect,
        };
        self.apply(effect, access, expr)
    }

    fn call(&mut self, call: &'a ExprCall) -> Value<'a> {
        let callee = last_name(&call.func).map(ToString::to_string).unwrap_or_default();
        let is_imported =
            matches!(&*call.func, Expr::Path(path) if path.path.get_ident().is_some());
        let is_of_mem = is_imported
            || matches!(&*call.func, Expr::Path(path) if path.path.segments.iter().any(|part| part.ident == "mem"));
        let mut arguments = call.args.iter();
        match (&*callee, call.args.len()) {
            ("take", 1) | ("replace", 2) if is_of_mem => {
                let taken = arguments
                    .next()
                    .map(|first| self.value(without_mut_borrow(first).0, Role::Operand));
                arguments.for_each(|argument| self.expr(argument, Role::Operand));
                match taken.unwrap_or(Value::Other) {
                    Value::Place(access) => return self.apply(Some(Effect::Takes), access, call),
                    other => self.consume(other),
                }
            }
            // A take that runs out of time has taken nothing.
            ("timeout" | "timeout_at", 2) => {
                self.expr(&call.args[0], Role::Operand);
                match self.lend(&call.args[1], Effect::Lends) {
                    taken @ Value::Taken(_) => return taken,
                    other => self.consume(other),
                }
            }
            _ => {
                self.expr(&call.func, Role::Operand);
                self.arguments(&call.args, &callee);
            }
        }
        Value::Other
    }

    fn arguments(&mut self, arguments: &'a Punctuated<Expr, Token![,]>, callee: &str) {
        let effect = if names::overwrites(callee) { Effect::Uses } else { Effect::Lends };
        // To ask for the type of a generic function, as in `map_err(to_status)`, would not compile.
        let may_be_function = names::takes_function(callee) || names::unwraps(callee);
        for argument in arguments {
            match argument {
                Expr::Path(_) if may_be_function => self.expr(argument, Role::Operand),
                Expr::Closure(closure) if names::uses_result(callee) => {
                    self.closure(closure, Role::Operand)
                }
                _ => self.hand_over(argument, effect),
            }
        }
    }

    pub(super) fn macro_call(&mut self, call: &'a Macro) {
        let name = call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let mut places = syntax::places_in(&call.tokens);
        places.retain(|place| self.is_outside(&place.variable));
        if let ("write" | "writeln", Some(place)) = (&*name, syntax::first_place(&call.tokens)) {
            if self.is_outside(&place.variable) {
                let access = Access { place, route: Route::Fields, expr: None };
                self.apply(Some(Effect::Writes), access, call);
            }
        }
        for place in places {
            self.consume(Value::Place(Access { place, route: Route::Fields, expr: None }));
        }
        let awaits = matches!(&*name, "select" | "select_biased" | "join" | "try_join");
        if awaits || matches!(&*name, "bail" | "ensure") || syntax::can_fail(call.tokens.clone()) {
            self.can_fail(call);
        }
        let ends = matches!(&*name, "bail" | "panic" | "todo" | "unimplemented" | "unreachable");
        self.flow.here.take_if(|_| ends && !self.is_in_closure);
    }

    fn assign(&mut self, expr: &'a Expr, left: &'a Expr, right: &'a Expr) {
        self.expr(right, Role::Operand);
        let Value::Place(access) = self.value(left, Role::Operand) else { return };
        if syntax::is_empty_buffer(&list(right)) {
            self.clear(access, expr);
        } else if (!self.flow.reset(&access.place) || self.is_in_branch)
            && self.is_own_argument(&access)
        {
            self.apply(Some(Effect::Assigns), access, expr);
        }
    }

    fn binary(&mut self, expr: &'a Expr, left: &'a Expr, operator: BinOp, right: &'a Expr) {
        let left = self.value(left, Role::Operand);
        let assigns =
            !matches!(operator, BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Le(_) | BinOp::Ge(_))
                && operator.to_token_stream().to_string().ends_with('=');
        match left {
            Value::Place(access) if assigns => {
                self.expr(right, Role::Operand);
                let may_be_text = matches!(operator, BinOp::AddAssign(_))
                    && !syntax::is_number(list(right).first());
                let effect = if self.is_own_argument(&access) {
                    Some(Effect::Assigns)
                } else {
                    may_be_text.then_some(Effect::Writes)
                };
                self.apply(effect, access, expr);
            }
            _ => {
                self.consume(left);
                self.expr(right, Role::Operand);
            }
        }
    }

    fn clear(&mut self, access: Access<'a>, code: &'a Expr) -> Value<'a> {
        if !self.flow.reset(&access.place) {
            self.flow.change(self.change(Effect::Takes, access, Some(code)));
        }
        Value::Other
    }

    /// Notes that `code` reads a place, and perhaps has an `effect` on it.
    fn apply(
        &mut self,
        effect: Option<Effect>,
        access: Access<'a>,
        code: &'a dyn ToTokens,
    ) -> Value<'a> {
        let change = effect.map(|effect| self.change(effect, access.clone(), Some(code)));
        self.consume(Value::Place(access));
        match change {
            Some(change) if change.effect <= Effect::Receives => return Value::Taken(change),
            Some(change) => self.flow.change(change),
            None => {}
        }
        Value::Other
    }

    fn change(
        &self,
        effect: Effect,
        access: Access<'a>,
        code: Option<&'a dyn ToTokens>,
    ) -> Change<'a> {
        let of_variable = self.binding(&access.place).map(|binding| &binding.conditions[..]);
        let conditions = [&self.conditions, of_variable.unwrap_or_default()].concat();
        Change { effect, access, is_mutable: true, code, conditions }
    }

    fn binding(&self, place: &Place) -> Option<&Binding> {
        self.target.binding(&place.variable)
    }

    fn is_outside(&self, name: &Ident) -> bool {
        let is_captured = || self.is_expression() && !starts_uppercase(name);
        !self.locals.contains(name) && (self.target.binding(name).is_some() || is_captured())
    }

    /// Whether it is a `mut` argument taken by value, or a field of one. A reader of the body takes
    /// that for a local, which each attempt would get afresh.
    fn is_own_argument(&self, Access { place, route, .. }: &Access) -> bool {
        self.binding(place).is_some_and(|binding| {
            binding.is_mut_argument
                && (binding.ref_kind == RefKind::Owned || place.fields.is_empty())
                && *route == Route::Fields
                && !place.is_of_self()
        })
    }
}

impl<'a> Value<'a> {
    /// The value of `expr`, which leads on from this one by `route`.
    fn by(self, route: Route, expr: &'a Expr) -> Self {
        match self {
            Self::Place(access) => {
                Self::Place(Access { route: access.route.max(route), expr: Some(expr), ..access })
            }
            other => other,
        }
    }
}

/// `x` for `&mut x`, and whether there was a `&mut`.
fn without_mut_borrow(expr: &Expr) -> (&Expr, bool) {
    match ungroup(expr) {
        Expr::Reference(borrow) if borrow.mutability.is_some() => (&borrow.expr, true),
        other => (other, false),
    }
}
